#include "import/draco.h"

#include <draco/compression/decode.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <vector>

struct vb_draco_mesh {
    std::unique_ptr<draco::Mesh> mesh;
    std::vector<uint8_t> expanded;
};

namespace {

bool out_of_memory(vb_error *error) {
    return vb_fail(error, VB_ERROR_MEMORY, "out of host memory while decoding Draco data");
}

bool find_component_type(draco::DataType type, vb_component_type *found) {
    static const std::pair<draco::DataType, vb_component_type> types[] = {
        {draco::DT_INT8, VB_COMPONENT_INT8},     {draco::DT_UINT8, VB_COMPONENT_UINT8},
        {draco::DT_INT16, VB_COMPONENT_INT16},   {draco::DT_UINT16, VB_COMPONENT_UINT16},
        {draco::DT_UINT32, VB_COMPONENT_UINT32}, {draco::DT_FLOAT32, VB_COMPONENT_FLOAT}};
    for (const auto &[theirs, ours] : types) {
        if (theirs == type) {
            *found = ours;
            return true;
        }
    }
    return false;
}

// Draco stores a value once for all the vertices that share it.
bool expand(const draco::PointAttribute &attribute, size_t size, vb_draco_mesh *mesh) {
    uint32_t count = mesh->mesh->num_points();
    if (!attribute.buffer() || (!attribute.is_mapping_identity() && attribute.indices_map_size() < count))
        return false;
    size_t stored = std::min(attribute.size(), attribute.buffer()->data_size() / size);
    mesh->expanded.resize(std::max<size_t>(1, count * size));
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        draco::AttributeValueIndex value = attribute.mapped_index(draco::PointIndex(vertex));
        if (value.value() >= stored)
            return false;
        std::memcpy(&mesh->expanded[vertex * size], attribute.GetAddress(value), size);
    }
    return true;
}

} // namespace

vb_draco_mesh *vb_draco_decode(vb_bytes encoded, vb_error *error) try {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(encoded.data), encoded.size);
    auto mesh = std::make_unique<draco::Mesh>();
    auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    draco::Status status =
        type.ok() && type.value() == draco::POINT_CLOUD
            ? draco::Decoder().DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud *>(mesh.get()))
            : draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get());
    if (status.ok())
        return new vb_draco_mesh{std::move(mesh), {}};
    vb_error_set(error, VB_ERROR_FORMAT, "its Draco data is damaged: %s", status.error_msg());
    return nullptr;
} catch (const std::exception &) {
    out_of_memory(error);
    return nullptr;
}

void vb_draco_destroy(vb_draco_mesh *mesh) {
    delete mesh;
}

uint32_t vb_draco_vertex_count(const vb_draco_mesh *mesh) {
    return mesh->mesh->num_points();
}

uint32_t vb_draco_triangle_count(const vb_draco_mesh *mesh) {
    return mesh->mesh->num_faces();
}

void vb_draco_copy_indices(const vb_draco_mesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->mesh->face(face))
            *indices++ = corner.value();
}

bool vb_draco_attribute(vb_draco_mesh *mesh, uint64_t id, vb_elements *elements, vb_error *error) try {
    const draco::PointAttribute *attribute =
        id <= UINT32_MAX ? mesh->mesh->GetAttributeByUniqueId(static_cast<uint32_t>(id)) : nullptr;
    if (!attribute || !find_component_type(attribute->data_type(), &elements->type))
        return vb_fail(error, VB_ERROR_FORMAT, "its Draco data has no usable attribute %zu", static_cast<size_t>(id));
    elements->count = mesh->mesh->num_points();
    elements->width = attribute->num_components();
    elements->stride = static_cast<size_t>(elements->width) * draco::DataTypeLength(attribute->data_type());
    if (!elements->stride || !expand(*attribute, elements->stride, mesh))
        return vb_fail(error, VB_ERROR_FORMAT, "its Draco data is damaged: a vertex has no value");
    elements->data = mesh->expanded.data();
    return true;
} catch (const std::exception &) {
    return out_of_memory(error);
}
