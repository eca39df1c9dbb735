pkg_check_modules(cli_test_json REQUIRED QUIET IMPORTED_TARGET jansson)

add_library(cli_runner STATIC runner.c)
target_include_directories(cli_runner PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(cli_runner PRIVATE VISBUF_PROGRAM="$<TARGET_FILE:visbuf_cli>")
add_dependencies(cli_runner visbuf_cli)

visbuf_test(cli_usage LABEL cpu SOURCES usage.c LIBRARIES cli_runner)
visbuf_test(cli_render LABEL gpu SOURCES render.c LIBRARIES cli_runner)
visbuf_test(cli_batch LABEL gpu SOURCES batch.c LIBRARIES cli_runner)
visbuf_test(cli_bench LABEL gpu SOURCES bench.c LIBRARIES cli_runner)
target_link_libraries(cli_runner PUBLIC visbuf PkgConfig::cli_test_json PkgConfig::cmocka m)

# Against a stand-in for the renderer, whose lists fill when the test says so.
visbuf_test(cli_frames LABEL cpu SOURCES frames.c ${PROJECT_SOURCE_DIR}/apps/cli/frames.c)
target_include_directories(test_cli_frames PRIVATE ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/include)
