// Lights and cameras. COLLADA's look along their node's -Z. Those of 3DS have a place and a target of their own.
#include "assimp/parsed.h"

#include <assimp/camera.h>
#include <assimp/light.h>

// A node at that place, under the root, with Z up.
static uint32_t add_aimed_node(const vb_parsed *parsed, const char *name, struct aiVector3D place) {
    vb_vec3 eye = vb_vector_of(place);
    vb_transform local = vb_aim(eye, vb_sub(vb_3ds_target(&parsed->studio, name), eye), (vb_vec3){0, 0, 1});
    return vb_add_node(parsed->job, name, 0, &local);
}

static bool add_light(const vb_parsed *parsed, const struct aiLight *from) {
    vb_conversion *job = parsed->job;
    if (from->mType != aiLightSource_DIRECTIONAL && from->mType != aiLightSource_POINT &&
        from->mType != aiLightSource_SPOT) {
        vb_source_warn(job->source, "its ambient lights are left out");
        return true;
    }
    vb_lamp lamp = {.type = from->mType == aiLightSource_DIRECTIONAL ? VB_LIGHT_DIRECTIONAL
                            : from->mType == aiLightSource_SPOT      ? VB_LIGHT_SPOT
                                                                     : VB_LIGHT_POINT,
                    .color = {from->mColorDiffuse.r, from->mColorDiffuse.g, from->mColorDiffuse.b},
                    .decays = parsed->format == VB_COLLADA && from->mAttenuationQuadratic > 0,
                    .inner_angle = from->mAngleInnerCone / 2,
                    .outer_angle = from->mAngleOuterCone / 2};
    if (parsed->format != VB_3DS) {
        uint32_t node = vb_recall(parsed->node_numbers, from->mName.data);
        return node == VB_NONE || vb_hang_lamp(job, node, &lamp);
    }
    uint32_t node = add_aimed_node(parsed, from->mName.data, from->mPosition);
    return node != VB_NONE && vb_hang_lamp(job, node, &lamp);
}

// 3DS gives a lens in millimetres, which Assimp takes for degrees. Its pictures were 4:3.
static bool add_3ds_camera(const vb_parsed *parsed, const struct aiCamera *from) {
    double lens = from->mHorizontalFOV * 180 / VB_PI, aspect = 4.0 / 3;
    uint32_t node = add_aimed_node(parsed, from->mName.data, from->mPosition);
    return node != VB_NONE &&
           vb_hang_camera(parsed->job, node, from->mName.data,
                          (vb_camera){.fov = vb_vertical_fov(fmin(2400 / lens, 170), aspect), .min_aspect = aspect});
}

static bool add_camera(const vb_parsed *parsed, const struct aiCamera *from) {
    if (parsed->format == VB_3DS)
        return add_3ds_camera(parsed, from);
    uint32_t node = vb_recall(parsed->node_numbers, from->mName.data);
    return node == VB_NONE || vb_hang_camera(parsed->job, node, vb_parsed_name(parsed, parsed->nodes.items[node]),
                                             vb_collada_lens(&parsed->collada, from->mName.data));
}

bool vb_parsed_fixtures(const vb_parsed *parsed) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < parsed->scene->mNumLights; i++)
        ok = add_light(parsed, parsed->scene->mLights[i]);
    for (uint32_t i = 0; ok && i < parsed->scene->mNumCameras; i++)
        ok = add_camera(parsed, parsed->scene->mCameras[i]);
    return ok;
}
