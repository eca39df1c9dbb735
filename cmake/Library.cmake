# The shared and the static library, both from the objects of the modules.
get_property(objects GLOBAL PROPERTY VISBUF_MODULES)
get_property(libraries GLOBAL PROPERTY VISBUF_LIBRARIES)
list(TRANSFORM objects REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>")
list(REMOVE_DUPLICATES libraries)

add_library(visbuf SHARED ${objects})
add_library(visbuf::visbuf ALIAS visbuf)
target_include_directories(visbuf PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(visbuf PRIVATE ${libraries})
target_link_options(visbuf PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(visbuf PROPERTIES LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
