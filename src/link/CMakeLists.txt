pkg_check_modules(spirv_tools REQUIRED QUIET IMPORTED_TARGET GLOBAL SPIRV-Tools-shared)

visbuf_module(link SOURCES inspect.c link.c module.c USES base LIBRARIES PkgConfig::spirv_tools)
