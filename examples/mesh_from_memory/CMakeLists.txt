add_executable(mesh_from_memory main.c)
target_link_libraries(mesh_from_memory PRIVATE visbuf::visbuf)

add_test(NAME example_mesh_from_memory COMMAND mesh_from_memory)
set_tests_properties(example_mesh_from_memory PROPERTIES LABELS gpu
  PASS_REGULAR_EXPRESSION "before.png: triangle 0 of the pyramid.*after.png: background")
