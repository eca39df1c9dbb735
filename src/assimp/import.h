// OBJ, PLY, STL and FBX files, which Assimp parses.
#ifndef VB_ASSIMP_IMPORT_H
#define VB_ASSIMP_IMPORT_H

#include <visbuf/scene.h>

// Whether the name ends as one of those formats does.
bool vb_assimp_reads(const char *path);
// `options` may be NULL.
vb_scene *vb_assimp_import(const char *path, const vb_load_options *options, vb_error *error);
// The files that it names.
bool vb_assimp_list_files(const char *path, const vb_load_options *options, vb_file_visitor *visit, void *user,
                          vb_error *error);

#endif
