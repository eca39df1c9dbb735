find_package(assimp CONFIG REQUIRED GLOBAL)

visbuf_module(assimp
  SOURCES images.c import.c materials.c meshes.c nodes.c source.c tidy.c tidy_obj.c tidy_ply.c
  USES import
  LIBRARIES assimp::assimp)
