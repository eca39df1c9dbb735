# A relocatable, stripped bundle of the program, the library and its headers, from any build folder:
#   cmake --install BUILD --prefix DIR --component dist
# It holds every shared library that they need beyond glibc, the Vulkan loader too, but no Vulkan driver.

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include COMPONENT dist EXCLUDE_FROM_ALL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION . COMPONENT dist EXCLUDE_FROM_ALL)
install(CODE "
  set(program \"$<TARGET_FILE:visbuf_cli>\")
  set(library_soname \"$<TARGET_SONAME_FILE_NAME:visbuf>\")
  set(CMAKE_STRIP \"${CMAKE_STRIP}\")
  set(CMAKE_OBJDUMP \"${CMAKE_OBJDUMP}\")
  include(\"${CMAKE_CURRENT_LIST_DIR}/Bundle.cmake\")"
  COMPONENT dist EXCLUDE_FROM_ALL)
