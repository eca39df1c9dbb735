find_package(Vulkan 1.3 REQUIRED)
find_program(GLSLC glslc REQUIRED)

foreach(shader plane.vert plane.frag)
  add_custom_command(OUTPUT ${shader}.inc DEPENDS ${shader}
    COMMAND ${GLSLC} -mfmt=c -o ${shader}.inc ${CMAKE_CURRENT_SOURCE_DIR}/${shader} VERBATIM)
endforeach()

add_executable(embedding main.c engine.c planes.c plane.vert.inc plane.frag.inc)
target_include_directories(embedding PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(embedding PRIVATE visbuf::visbuf Vulkan::Vulkan)

add_test(NAME example_embedding COMMAND embedding demo:spheres:3 embedding.png --validate)
set_tests_properties(example_embedding PROPERTIES LABELS gpu)

# The host in the embedding tests is the example's.
target_sources(test_render_embedding PRIVATE ${PROJECT_SOURCE_DIR}/examples/embedding/engine.c)
target_include_directories(test_render_embedding PRIVATE ${PROJECT_SOURCE_DIR}/examples/embedding)

set(fallible CommandPool DescriptorPool DescriptorSetLayout Device Fence ImageView Instance PipelineCache PipelineLayout
  QueryPool Sampler Semaphore ShaderModule)
list(TRANSFORM fallible PREPEND vkCreate)
list(APPEND fallible malloc calloc realloc free vmaCreateBufferWithAlignment vmaCreateImage vkAllocateCommandBuffers
  vkAllocateDescriptorSets vkBeginCommandBuffer vkEndCommandBuffer vkQueueSubmit2 vkWaitForFences vkGetQueryPoolResults
  vkGetPhysicalDeviceFeatures2 vkGetPhysicalDeviceQueueFamilyProperties)
list(TRANSFORM fallible PREPEND LINKER:--wrap=)
target_link_options(test_render_failures PRIVATE ${fallible})
