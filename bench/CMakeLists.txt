add_executable(bench_cook cook.c)
target_link_libraries(bench_cook PRIVATE vb_cook vb_demo)
