find_package(meshoptimizer CONFIG REQUIRED GLOBAL)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

visbuf_module(cook
  SOURCES assemble.c attributes.c bounds.c chunks.c clusters.c cook.c meshopt.cpp patch.c progress.c source.c tangents.c
  USES base
  LIBRARIES meshoptimizer::meshoptimizer PkgConfig::xxhash)
