pkg_check_modules(jansson REQUIRED QUIET IMPORTED_TARGET GLOBAL jansson)

visbuf_module(source SOURCES files.c repair.c source.c USES scene LIBRARIES PkgConfig::jansson)
