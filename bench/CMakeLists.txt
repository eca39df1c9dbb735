add_executable(bench_cook cook.c)
target_link_libraries(bench_cook PRIVATE vb_cook vb_demo)

set(cli ${PROJECT_SOURCE_DIR}/apps/cli)
add_executable(bench_calls calls.c ${cli}/report.c ${cli}/series.c ${cli}/workload.c)
target_include_directories(bench_calls PRIVATE ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(bench_calls PRIVATE cli_common PkgConfig::jansson)
