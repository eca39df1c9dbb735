# Each example is also a test.
visbuf_add_folders(${CMAKE_CURRENT_SOURCE_DIR})
