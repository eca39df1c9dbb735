foreach(name collada 3ds)
  visbuf_test(assimp_${name} LABEL cpu SOURCES ${name}.c LIBRARIES vb_demo)
endforeach()
