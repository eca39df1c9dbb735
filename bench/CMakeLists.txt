add_executable(bench_cook cook.c)
target_link_libraries(bench_cook PRIVATE vb_cook vb_demo)

set(cli ${PROJECT_SOURCE_DIR}/apps/cli)
foreach(name calls churn edits unique)
  add_executable(bench_${name} ${name}.c ${cli}/report.c ${cli}/series.c ${cli}/workload.c)
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/apps)
  target_link_libraries(bench_${name} PRIVATE cli_common PkgConfig::jansson)
endforeach()
