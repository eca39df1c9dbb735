pkg_check_modules(jansson REQUIRED QUIET IMPORTED_TARGET GLOBAL jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c qualify/*.c)
add_executable(visbuf_cli ${sources})
set_target_properties(visbuf_cli PROPERTIES OUTPUT_NAME visbuf)
target_link_libraries(visbuf_cli PRIVATE visbuf PkgConfig::jansson Threads::Threads m)
