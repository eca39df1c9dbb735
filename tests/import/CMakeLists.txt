foreach(topic geometry nodes animations pointers materials files invalid damage)
  visbuf_test(import_${topic} LABEL cpu SOURCES ${topic}.c document.c LIBRARIES vb_import)
endforeach()
target_link_options(test_import_damage PRIVATE LINKER:--wrap=calloc,--wrap=realloc)

visbuf_test(import_corpus LABEL cpu SOURCES corpus.c LIBRARIES vb_import)
