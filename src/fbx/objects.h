// An FBX file's objects, their properties, and the connections that give each its parts.
#ifndef VB_FBX_OBJECTS_H
#define VB_FBX_OBJECTS_H

#include "fbx/records.h"

typedef struct vb_fbx_link {
    struct vb_fbx_object *part, *owner;
    vb_text property; // of the owner; empty if the part is of the whole
    size_t order;
} vb_fbx_link;

typedef struct vb_fbx_object {
    int64_t id;
    const vb_fbx_record *record, *properties, *defaults;
    vb_text name, subclass;
    const vb_fbx_link *links, *links_end; // to its parts, in the file's order
    bool is_on_hidden_layer;
    uint32_t number; // what a reader made of it; VB_NONE at first
} vb_fbx_object;

typedef struct vb_fbx_objects {
    VB_ARRAY(vb_fbx_object) all; // in the file's order
    VB_ARRAY(vb_fbx_link) links;
    vb_fbx_object root, settings;
} vb_fbx_objects;

// Free them even if this fails.
bool vb_fbx_objects_read(const vb_fbx_records *records, vb_fbx_objects *objects);
void vb_fbx_objects_free(vb_fbx_objects *objects);

#define VB_FBX_EACH_OBJECT(object, objects)                                                                        \
    for (vb_fbx_object * (object) = (objects)->all.items; (object) != (objects)->all.items + (objects)->all.count; \
         (object)++)
#define VB_FBX_EACH_LINK(link, object) \
    for (const vb_fbx_link *(link) = (object)->links; (link) != (object)->links_end; (link)++)

// The subclass may be NULL, for any.
static inline bool vb_fbx_is_a(const vb_fbx_object *object, const char *class, const char *subclass) {
    return vb_fbx_is(object->record->name, class) && (!subclass || vb_fbx_is(object->subclass, subclass));
}

// The first part of that class, on that property unless that is NULL.
vb_fbx_object *vb_fbx_part(const vb_fbx_object *object, const char *class, const char *property);

// A property is a record whose values start at this one.
enum { VB_FBX_PROPERTY_VALUE = 4 };

// The object's own, or else its class's default.
const vb_fbx_record *vb_fbx_property(const vb_fbx_object *object, const char *name);
const vb_fbx_record *vb_fbx_own_property(const vb_fbx_object *object, const char *name);
double vb_fbx_scalar(const vb_fbx_object *object, const char *name, double fallback);
// The fallback is for each part.
vb_vec3 vb_fbx_vector(const vb_fbx_object *object, const char *name, double fallback);

#endif
