// 3MF's core, with its extensions for materials and for production.
#ifndef VB_FORMATS_3MF_H
#define VB_FORMATS_3MF_H

#include "convert/soup.h"
#include "formats/package.h"

// An item of the build, or a component of an object.
typedef struct vb_3mf_use {
    uint32_t object;
    vb_transform transform;
} vb_3mf_use;

typedef struct vb_3mf_object {
    char *name;
    vb_soup soup;
    vb_runs runs;
    VB_ARRAY(vb_3mf_use) components; // each is an object that was complete before this
    size_t expanded_count;           // of it and all that it holds
    uint32_t mesh;                   // in the scene, once it is placed
    vb_vec3 origin;
} vb_3mf_object;

// What a corner can refer to, in any kind of group.
typedef struct vb_3mf_property {
    uint32_t look;
    bool has_color, has_uv;
    float color[4], uv[2];
} vb_3mf_property;

typedef VB_ARRAY(vb_3mf_property) vb_3mf_group;

// A run of an object's components or triangles that guides a slicer, and is not printed.
typedef struct vb_3mf_aid {
    double first, last;
    double part; // the ID of the component's object; 0 for triangles
} vb_3mf_aid;

typedef VB_ARRAY(vb_3mf_aid) vb_3mf_aids; // of one object, in order

typedef struct vb_3mf_aid_cursor {
    vb_3mf_aids aids; // borrowed
    size_t next, seen;
} vb_3mf_aid_cursor;

typedef struct vb_3mf {
    vb_conversion *job;
    vb_package *package;
    double metres; // in a unit
    vb_3mf_object build;
    VB_ARRAY(vb_3mf_object) objects;
    VB_ARRAY(vb_3mf_group) groups;
    json_t *parts; // for each that was read, its objects' positions by their IDs
    VB_ARRAY(vb_3mf_aids) aids;
    json_t *aid_lists; // their positions, by the IDs of the root part's objects
} vb_3mf;

// Before the model, if the package has any.
bool vb_3mf_read_slicer_settings(vb_3mf *file);
vb_3mf_aid_cursor vb_3mf_aids_of(const vb_3mf *file, const char *id);
// Ask once for each of the object's components or triangles.
bool vb_3mf_next_is_aid(vb_3mf_aid_cursor *cursor, double part);

// Reads the root part, and those that it refers to.
bool vb_3mf_read_model(vb_3mf *file, const char *part);
void vb_3mf_object_free(vb_3mf_object *object);

#endif
