find_program(GLSLC glslc REQUIRED)

foreach(name stripes contours ripples)
  set(spirv ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv)
  add_custom_command(OUTPUT ${spirv}
    COMMAND ${GLSLC} -O "-I$<JOIN:$<TARGET_PROPERTY:visbuf::visbuf,INTERFACE_INCLUDE_DIRECTORIES>,;-I>" -MD -o ${spirv}
            ${CMAKE_CURRENT_SOURCE_DIR}/${name}.glsl
    DEPENDS ${name}.glsl DEPFILE ${spirv}.d COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND shaders ${spirv})
endforeach()

add_executable(custom_material main.c ${shaders})
target_link_libraries(custom_material PRIVATE visbuf::visbuf m)

add_test(NAME example_custom_material COMMAND custom_material custom_material.png ${shaders})
set_tests_properties(example_custom_material PROPERTIES LABELS gpu)
