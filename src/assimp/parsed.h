// From what Assimp parsed to a scene.
#ifndef VB_ASSIMP_PARSED_H
#define VB_ASSIMP_PARSED_H

#include "assimp/3ds.h"
#include "assimp/collada.h"
#include "convert/nodes.h"

#include <assimp/scene.h>

typedef enum vb_assimp_format { VB_COLLADA, VB_3DS } vb_assimp_format;

typedef struct vb_parsed {
    vb_conversion *job;
    vb_assimp_format format;
    vb_collada_outline collada; // one of these two is empty
    vb_3ds_outline studio;
    const struct aiScene *scene;
    uint32_t (*uv_sets)[2];                // for each material, the meshes' sets that its own two stand for
    VB_ARRAY(const struct aiNode *) nodes; // in the order of the scene's
    json_t *node_numbers;                  // by name
} vb_parsed;

static inline uint32_t vb_look_of(const struct aiMesh *mesh) {
    return mesh->mMaterialIndex + 1;
}

static inline vb_vec3 vb_vector_of(struct aiVector3D v) {
    return (vb_vec3){v.x, v.y, v.z};
}

static inline vb_transform vb_transform_of(const struct aiMatrix4x4 *m) {
    return (vb_transform){{{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

// As the file shows it to people; NULL if it has none.
const char *vb_parsed_name(const vb_parsed *parsed, const struct aiNode *node);
const char *vb_parsed_mesh_name(const vb_parsed *parsed, const struct aiMesh *mesh);

// Each has a file, and they come in this order.
bool vb_parsed_looks(vb_parsed *parsed);
bool vb_parsed_nodes(vb_parsed *parsed);
bool vb_parsed_animations(const vb_parsed *parsed);
bool vb_parsed_meshes(const vb_parsed *parsed);
bool vb_parsed_fixtures(const vb_parsed *parsed);

#endif
