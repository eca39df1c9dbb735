# A project that knows visbuf only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(user C)
find_package(visbuf 0.1 REQUIRED)

foreach(library visbuf static)
  add_executable(with_${library} ../../../examples/file_to_png/main.c)
  target_link_libraries(with_${library} PRIVATE visbuf::${library})
endforeach()
