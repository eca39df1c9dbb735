# visbuf_install_bundle(COMPONENT CALL)
# Makes a call of Bundle.cmake's the install step of a component that is installed only by name.
function(visbuf_install_bundle component call)
  install(CODE "
    set(CMAKE_STRIP \"${CMAKE_STRIP}\")
    set(CMAKE_OBJDUMP \"${CMAKE_OBJDUMP}\")
    set(CMAKE_NM \"${CMAKE_NM}\")
    set(PATCHELF \"${PATCHELF}\")
    include(\"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Bundle.cmake\")
    ${call}"
    COMPONENT ${component} EXCLUDE_FROM_ALL)
endfunction()

# A relocatable, stripped bundle of the program, the library and its headers, from any build folder:
#   cmake --install BUILD --prefix DIR --component dist
# It holds every shared library that they need beyond glibc, the Vulkan loader too, but no Vulkan driver. It has no
# viewer, whose display libraries would hide those that a server's driver expects.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include COMPONENT dist EXCLUDE_FROM_ALL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION . COMPONENT dist EXCLUDE_FROM_ALL)
visbuf_install_bundle(dist "bundle_program(\"$<TARGET_FILE:visbuf_cli>\" \"$<TARGET_SONAME_FILE_NAME:visbuf>\")")
