// Vertices stay as Assimp gives them, often one for each corner: cooking welds them on all cores.
#include "assimp/convert.h"

#include "image/image.h"
#include "scene/check.h"
#include "source/repair.h"

#include <string.h>

typedef VB_ARRAY(vb_primitive) primitive_list;

static const vb_topology topology_of_corners[] = {[1] = VB_POINTS, [2] = VB_LINES, [3] = VB_TRIANGLES};

static float *flipped_uvs(const struct aiVector3D *uvs, size_t count, vb_error *error) {
    float *out = vb_alloc(count, sizeof(float[2]), error);
    for (size_t i = 0; out && i < count; i++) {
        out[2 * i] = uvs[i].x;
        out[2 * i + 1] = 1 - uvs[i].y;
    }
    return out;
}

// Files hold sRGB, nearly always in bytes. Some OBJ writers leave those from 0 to 255.
static float *linear_colors(const struct aiColor4D *colors, size_t count, vb_error *error) {
    float of_byte[256], scale = 255;
    for (int i = 0; i < 256; i++)
        of_byte[i] = vb_srgb_to_linear((float)i / 255);
    for (size_t i = 0; i < count; i++)
        if (colors[i].r >= 2 || colors[i].g >= 2 || colors[i].b >= 2)
            scale = 1;
    float *out = vb_alloc(count, sizeof(float[4]), error);
    for (size_t i = 0; out && i < count; i++) {
        const float encoded[3] = {colors[i].r, colors[i].g, colors[i].b};
        for (size_t channel = 0; channel < 3; channel++) {
            float value = encoded[channel] > 0 ? VB_MIN(encoded[channel] * scale, 255) : 0;
            int byte = (int)(value + 0.001f);
            out[4 * i + channel] = value - (float)byte < 0.001f ? of_byte[byte] : vb_srgb_to_linear(value / 255);
        }
        out[4 * i + 3] = 1;
    }
    return out;
}

static bool read_vertices(const vb_parsed *source, const struct aiMesh *mesh, vb_primitive *primitive) {
    vb_error *error = source->context.error;
    size_t count = primitive->vertex_count = mesh->mNumVertices;
    primitive->positions = vb_copy(mesh->mVertices, count, sizeof(float[3]), error);
    if (mesh->mNormals && !vb_source_is(source, ".stl")) // STL's only repeat its faces', and are often wrong
        primitive->normals = vb_copy(mesh->mNormals, count, sizeof(float[3]), error);
    if (mesh->mTextureCoords[0])
        primitive->uvs[0] = flipped_uvs(mesh->mTextureCoords[0], count, error);
    if (mesh->mColors[0])
        primitive->colors = linear_colors(mesh->mColors[0], count, error);
    return vb_gltf_ok(&source->context);
}

// Depth cameras write NaN where they saw nothing. Those points are left out, and moved onto one that is not.
static void list_cloud(vb_primitive *primitive, uint32_t *indices) {
    float *positions = (float *)primitive->positions;
    uint32_t count = 0;
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        indices[count] = i;
        count += vb_first_non_finite(positions + 3 * (size_t)i, 3) == 3;
    }
    for (size_t i = 0; count && count < primitive->vertex_count && i < primitive->vertex_count; i++)
        if (vb_first_non_finite(positions + 3 * i, 3) < 3)
            memcpy(positions + 3 * i, positions + 3 * (size_t)indices[0], sizeof(float[3]));
    primitive->triangle_count = VB_MAX(count, 1); // with none left, the scene names the cause
}

// A mesh with no faces is a point cloud.
static bool read_faces(const struct aiMesh *mesh, uint32_t corners, vb_primitive *primitive, vb_error *error) {
    uint32_t *indices = vb_alloc(primitive->triangle_count, corners * sizeof *indices, error);
    primitive->indices = indices;
    if (!indices)
        return false;
    if (!mesh->mNumFaces)
        list_cloud(primitive, indices);
    for (const struct aiFace *face = mesh->mFaces; face != mesh->mFaces + mesh->mNumFaces; face++)
        for (uint32_t corner = 0; face->mNumIndices == corners && corner < corners; corner++)
            *indices++ = face->mIndices[corner];
    return true;
}

// Adds a primitive for each of triangles, lines and points that the mesh has.
static bool add_primitives(const vb_parsed *source, const struct aiMesh *mesh, uint32_t material,
                           primitive_list *list) {
    const vb_gltf *context = &source->context;
    uint32_t counts[4] = {[1] = mesh->mNumFaces || !mesh->mVertices ? 0 : mesh->mNumVertices};
    for (uint32_t i = 0; mesh->mVertices && i < mesh->mNumFaces; i++)
        counts[mesh->mFaces[i].mNumIndices <= 3 ? mesh->mFaces[i].mNumIndices : 0]++;
    for (uint32_t corners = 3; corners > 0; corners--) {
        if (!counts[corners])
            continue;
        uint64_t bytes = mesh->mNumVertices * sizeof(float[12]) + counts[corners] * sizeof(uint32_t[3]);
        vb_primitive empty = {
            .triangle_count = counts[corners], .topology = topology_of_corners[corners], .material = material};
        if (!vb_gltf_claim_memory(context, NULL, bytes) || !vb_push(list, context->error, empty))
            return false;
        vb_primitive *primitive = &list->items[list->count - 1];
        if (!read_vertices(source, mesh, primitive) || !read_faces(mesh, corners, primitive, context->error) ||
            !vb_repair_attributes(context->source, primitive, context->error))
            return false;
    }
    return true;
}

uint32_t vb_convert_meshes(const vb_parsed *source, const struct aiNode *node, const uint32_t *materials,
                           vb_scene *scene) {
    primitive_list list = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < node->mNumMeshes; i++)
        ok = add_primitives(source, source->parsed->mMeshes[node->mMeshes[i]], materials[node->mMeshes[i]], &list);
    for (size_t i = 0; !ok && i < list.count; i++)
        vb_primitive_free(&list.items[i]);
    vb_mesh mesh = {.name = source->parsed->mMeshes[node->mMeshes[0]]->mName.data,
                    .primitives = list.items,
                    .primitive_count = (uint32_t)list.count};
    uint32_t index = ok ? vb_scene_adopt_mesh(scene, &mesh, source->context.error) : VB_NONE;
    free(list.items);
    return index;
}
