#include "planes.h"

static const uint32_t vertex_code[] =
#include "plane.vert.inc"
    ;
static const uint32_t fragment_code[] =
#include "plane.frag.inc"
    ;

static VkPipelineShaderStageCreateInfo create_stage(const engine *e, VkShaderStageFlagBits kind, const uint32_t *code,
                                                    size_t size) {
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind,
                                             .pName = "main"};
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    engine_check(vkCreateShaderModule(e->device, &module, NULL, &stage.module));
    return stage;
}

planes planes_create(const engine *e) {
    planes p;
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .pushConstantRangeCount = 1,
                                         .pPushConstantRanges =
                                             &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(plane)}};
    engine_check(vkCreatePipelineLayout(e->device, &layout, NULL, &p.layout));

    VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(e, VK_SHADER_STAGE_VERTEX_BIT, vertex_code, sizeof vertex_code),
        create_stage(e, VK_SHADER_STAGE_FRAGMENT_BIT, fragment_code, sizeof fragment_code)};
    VkPipelineRenderingCreateInfo formats = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = 1,
                                             .pColorAttachmentFormats = &(VkFormat){VK_FORMAT_R8G8B8A8_UNORM},
                                             .depthAttachmentFormat = VK_FORMAT_D32_SFLOAT};
    VkPipelineVertexInputStateCreateInfo no_input = {.sType =
                                                         VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo strip = {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 0};
    VkPipelineRasterizationStateCreateInfo fill = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                   .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo one_sample = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                       .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    // Nearer is greater, as in visbuf.
    VkPipelineDepthStencilStateCreateInfo nearer = {VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE,
                                                    .depthCompareOp = VK_COMPARE_OP_GREATER};
    VkPipelineColorBlendAttachmentState by_alpha = {.blendEnable = VK_TRUE,
                                                    .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                    .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                    .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                    .colorWriteMask = 0xF};
    VkPipelineColorBlendStateCreateInfo blend = {VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = 1, .pAttachments = &by_alpha};
    VkPipelineDynamicStateCreateInfo any_size = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, .dynamicStateCount = 2,
        .pDynamicStates =
            (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT}};
    VkGraphicsPipelineCreateInfo info = {VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         &formats,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &no_input,
                                         .pInputAssemblyState = &strip,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &fill,
                                         .pMultisampleState = &one_sample,
                                         .pDepthStencilState = &nearer,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &any_size,
                                         .layout = p.layout};
    engine_check(vkCreateGraphicsPipelines(e->device, VK_NULL_HANDLE, 1, &info, NULL, &p.pipeline));
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(e->device, stages[i].module, NULL);
    return p;
}

void planes_destroy(const engine *e, const planes *p) {
    vkDestroyPipeline(e->device, p->pipeline, NULL);
    vkDestroyPipelineLayout(e->device, p->layout, NULL);
}

static VkRenderingAttachmentInfo attachment(const engine_image *image, bool clear, VkClearValue value) {
    return (VkRenderingAttachmentInfo){
        VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = image->view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
        .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD, .clearValue = value};
}

void planes_draw(const planes *p, VkCommandBuffer commands, const engine_image *color, const engine_image *depth,
                 const plane *square, bool clear) {
    VkRenderingAttachmentInfo sky = attachment(color, clear, (VkClearValue){.color.float32 = {0.7f, 0.8f, 0.9f, 1}});
    VkRenderingAttachmentInfo farthest = attachment(depth, clear, (VkClearValue){.depthStencil.depth = 0});
    VkRenderingInfo info = {VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .renderArea.extent = {color->width, color->height},
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &sky,
                            .pDepthAttachment = &farthest};
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, p->pipeline);
    vkCmdSetViewportWithCount(commands, 1, &(VkViewport){0, 0, (float)color->width, (float)color->height, 0, 1});
    vkCmdSetScissorWithCount(commands, 1, &info.renderArea);
    vkCmdPushConstants(commands, p->layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof *square, square);
    vkCmdDraw(commands, 4, 1, 0, 0);
    vkCmdEndRendering(commands);
}
