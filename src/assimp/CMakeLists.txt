find_package(assimp CONFIG REQUIRED GLOBAL)

visbuf_module(assimp
  SOURCES 3ds.c animations.c collada.c fixtures.c import.c looks.c meshes.c nodes.c parse.cpp
  USES formats
  LIBRARIES assimp::assimp)
