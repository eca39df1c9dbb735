pkg_check_modules(jansson REQUIRED QUIET IMPORTED_TARGET GLOBAL jansson)

visbuf_module(export
  SOURCES document.c export.c materials.c meshes.c nodes.c
  USES import
  LIBRARIES PkgConfig::jansson)
