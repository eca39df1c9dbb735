foreach(name files nodes looks motion)
  visbuf_test(fbx_${name} LABEL cpu SOURCES ${name}.c LIBRARIES vb_demo)
endforeach()
