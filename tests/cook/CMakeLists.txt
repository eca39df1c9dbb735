foreach(name clusters tangents)
  visbuf_test(cook_${name} LABEL cpu SOURCES ${name}.c LIBRARIES cook_checks)
endforeach()

add_library(cook_checks STATIC invariants.c meshes.c)
target_include_directories(cook_checks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(cook_checks PUBLIC vb_cook PkgConfig::cmocka)
