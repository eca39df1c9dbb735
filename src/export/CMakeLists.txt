pkg_check_modules(jansson REQUIRED QUIET IMPORTED_TARGET GLOBAL jansson)

visbuf_module(export
  SOURCES animations.c document.c export.c holdings.c materials.c meshes.c nodes.c trees.c
  USES import
  LIBRARIES PkgConfig::jansson)
