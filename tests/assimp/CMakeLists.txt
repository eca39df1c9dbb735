visbuf_test(assimp LABEL cpu SOURCES formats.c LIBRARIES vb_assimp)
