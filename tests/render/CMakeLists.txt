pkg_check_modules(cmocka REQUIRED QUIET IMPORTED_TARGET GLOBAL cmocka)

# Linked to the static modules, so that a test can see internal headers.
get_property(modules GLOBAL PROPERTY VISBUF_MODULES)
add_library(vb_test_support STATIC ../support/clutter.c ../support/gpu.c ../support/oracle.c ../support/rays.c
  ../support/shapes.c)
target_include_directories(vb_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(vb_test_support PUBLIC ${modules} PkgConfig::cmocka)

# test_NAME.c is the program test_render_NAME.
file(GLOB programs CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE ".*/test_(.+)\\.c$" "render_\\1" name ${source})
  visbuf_test(${name} LABEL gpu SOURCES ${source} LIBRARIES vb_test_support)
endforeach()

target_link_libraries(test_render_custom PRIVATE vb_test_shaders)
target_link_libraries(test_render_rate PRIVATE vb_test_shaders)
target_link_options(test_render_steady PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
