find_package(assimp CONFIG REQUIRED GLOBAL)

visbuf_module(assimp
  SOURCES 3ds.c animations.c collada.c fixtures.c import.c looks.c meshes.c nodes.c parse.cpp
  USES formats
  LIBRARIES assimp::assimp)
# Or else a static variable in one of its headers would stay global in our static library.
set_source_files_properties(parse.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
