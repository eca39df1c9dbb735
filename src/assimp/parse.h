// Assimp's importer, for C. Its C API keeps one error for the whole process, and so cannot serve two threads.
#ifndef VB_ASSIMP_PARSE_H
#define VB_ASSIMP_PARSE_H

#include <assimp/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "base/file.h"

typedef bool vb_parsed_user(void *context, const struct aiScene *parsed);

// Lends the scene to `use`, whose result this is. The extension has its dot. Assimp can open no other file.
bool vb_assimp_parse(vb_bytes file, const char *extension, vb_parsed_user *use, void *context, vb_error *error);

#ifdef __cplusplus
}
#endif

#endif
