visbuf_module(base SOURCES error.c file.c jobs.c maths.c memory.c LIBRARIES Threads::Threads m)
