// Reading scene files.
#ifndef VB_IMPORT_IMPORT_H
#define VB_IMPORT_IMPORT_H

#include <visbuf/scene.h>

// Reads a .gltf or .glb file; the content tells which. `options` may be NULL.
vb_scene *vb_import_file(const char *path, const vb_load_options *options, vb_error *error);
// The files that it names.
bool vb_import_list_files(const char *path, const vb_load_options *options, vb_file_visitor *visit, void *user,
                          vb_error *error);

#endif
