visbuf_module(dataset SOURCES batch.c labels.c matrices.c queue.c turntable.c USES render)
