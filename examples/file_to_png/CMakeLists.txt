add_executable(file_to_png main.c)
target_link_libraries(file_to_png PRIVATE visbuf::visbuf)

add_test(NAME example_file_to_png COMMAND file_to_png demo:spheres:1 spheres.png)
set_tests_properties(example_file_to_png PROPERTIES LABELS gpu)
