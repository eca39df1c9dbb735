pkg_check_modules(cli_json REQUIRED QUIET IMPORTED_TARGET jansson)

add_executable(visbuf_cli
  bench.c camera.c camera_file.c compare.c console.c export.c frames.c help.c info.c main.c options.c outputs.c
  parse.c paths.c render.c report.c series.c session.c suggest.c values.c workload.c writer.c)
set_target_properties(visbuf_cli PROPERTIES OUTPUT_NAME visbuf)
target_link_libraries(visbuf_cli PRIVATE visbuf PkgConfig::cli_json Threads::Threads m)
