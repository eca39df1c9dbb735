// Assimp never opens a file itself: it reads from memory what the root folder's rule allows.
#include "assimp/source.h"

#include "assimp/tidy.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

const char *vb_file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

static bool find_in(const vb_parsed *source, const char *folder, const char *name, char path[PATH_MAX],
                    vb_error *error) {
    char uri[PATH_MAX];
    (void)snprintf(uri, sizeof uri, "%s%s", folder, name);
    return vb_find_file(source->context.source, uri, path, error);
}

// Exporters write the paths of their own machine, and the files then travel beside the model.
bool vb_source_find(const vb_parsed *source, const char *name, char path[PATH_MAX], vb_error *error) {
    json_t *folders = source->library_folders;
    bool found = false;
    for (void *each = json_object_iter(folders); each && !found; each = json_object_iter_next(folders, each))
        found = find_in(source, json_object_iter_key(each), name, path, error);
    found = found || find_in(source, "", name, path, json_object_size(folders) ? NULL : error) ||
            find_in(source, "", vb_file_name(name), path, NULL) ||
            find_in(source, "textures/", vb_file_name(name), path, NULL);
    if (found && source->visit)
        source->visit(source->visit_user, path);
    return found;
}

bool vb_source_read(const vb_parsed *source, const char *name, vb_bytes *bytes, vb_error *error) {
    char path[PATH_MAX];
    return vb_source_find(source, name, path, error) &&
           vb_read_found_file(source->context.source, name, path, bytes, error);
}

// ---- Assimp's view of files

typedef struct stream {
    struct aiFile file; // first, so that Assimp's pointer is ours
    vb_bytes bytes, owned;
    size_t position;
} stream;

static size_t read_stream(struct aiFile *file, char *out, size_t size, size_t count) {
    stream *from = (stream *)file;
    count = size ? VB_MIN(count, (from->bytes.size - from->position) / size) : 0;
    if (count)
        memcpy(out, from->bytes.data + from->position, count * size);
    from->position += count * size;
    return count;
}

static size_t tell_stream(struct aiFile *file) {
    return ((stream *)file)->position;
}

static size_t measure_stream(struct aiFile *file) {
    return ((stream *)file)->bytes.size;
}

static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *in = (stream *)file;
    size_t position = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? in->position : in->bytes.size);
    if (position > in->bytes.size)
        return aiReturn_FAILURE;
    in->position = position;
    return aiReturn_SUCCESS;
}

static bool check_content(vb_bytes file, vb_error *error) {
    if (!file.size)
        return vb_fail(error, VB_ERROR_FORMAT, "it is empty");
    if (vb_bytes_start_with(file, "\xFF\xFE") || vb_bytes_start_with(file, "\xFE\xFF"))
        return vb_fail(error, VB_ERROR_FORMAT, "it is text in UTF-16; save it as UTF-8");
    return vb_check_not_lfs_pointer(file, "it", error);
}

// The shapes are still worth drawing without their materials. Assimp tries several spellings of a missing name.
// A library is named from the model's folder, and not from that of an earlier library.
static bool read_library(vb_parsed *source, const char *name, vb_bytes *bytes) {
    vb_error failure;
    const vb_parsed model = {.context = source->context, .visit = source->visit, .visit_user = source->visit_user};
    if (!vb_source_read(&model, name, bytes, &failure) ||
        !(check_content(*bytes, &failure) || vb_fail_in(&failure, "%.200s", name))) {
        if (!source->library_missed)
            vb_log(source->context.callbacks, VB_LOG_WARNING, "%s: a material library is left out: %s",
                   source->context.path, failure.message);
        source->library_missed = true;
        return false;
    }
    if (!source->library_names) {
        source->library_names = json_object();
        source->library_folders = json_object();
    }
    if (json_object_setn_new_nocheck(source->library_folders, name, (size_t)(vb_file_name(name) - name), json_true()))
        return vb_fail(source->context.error, VB_ERROR_MEMORY, "out of memory");
    return vb_tidy_mtl(bytes, source->library_names, source->context.error);
}

static void close_stream(struct aiFileIO *system, struct aiFile *file) {
    (void)system;
    vb_bytes_free(&((stream *)file)->owned);
    free(file);
}

static struct aiFile *open_stream(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    vb_parsed *source = (vb_parsed *)system->UserData;
    stream *opened = vb_alloc(1, sizeof *opened, source->context.error);
    bool is_model = strcmp(name, vb_file_name(source->context.path)) == 0;
    if (!opened || !(is_model || read_library(source, name, &opened->owned))) {
        if (opened)
            close_stream(system, &opened->file);
        return NULL;
    }
    opened->bytes = is_model ? source->context.shared->file : opened->owned;
    opened->file = (struct aiFile){
        .ReadProc = read_stream, .TellProc = tell_stream, .FileSizeProc = measure_stream, .SeekProc = seek_stream};
    return &opened->file;
}

// ---- Parsing

// Assimp's C API keeps its last error in one string for the whole process.
static pthread_mutex_t assimp_lock = PTHREAD_MUTEX_INITIALIZER;

static bool parse(vb_parsed *source) {
    struct aiFileIO system = {open_stream, close_stream, (aiUserData)source};
    struct aiPropertyStore *properties = aiCreatePropertyStore();
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    pthread_mutex_lock(&assimp_lock);
    source->parsed = aiImportFileExWithProperties(vb_file_name(source->context.path), 0, &system, properties);
    if (!source->parsed)
        vb_gltf_set_error(&source->context, NULL, VB_ERROR_FORMAT, "%s", aiGetErrorString());
    pthread_mutex_unlock(&assimp_lock);
    aiReleasePropertyStore(properties);
    return vb_gltf_ok(&source->context);
}

// Assimp's own validation would refuse point clouds, and its triangulation trusts the indices.
static bool check_faces(const struct aiMesh *mesh, bool *has_polygons, vb_error *error) {
    for (uint32_t i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        *has_polygons |= face->mNumIndices > 3;
        for (uint32_t corner = 0; corner < face->mNumIndices; corner++)
            if (face->mIndices[corner] >= mesh->mNumVertices)
                return vb_fail(error, VB_ERROR_FORMAT, "face %u: index %u is out of range for %u vertices", i,
                               face->mIndices[corner], mesh->mNumVertices);
    }
    return true;
}

static bool triangulate(vb_parsed *source) {
    bool has_polygons = false;
    for (uint32_t i = 0; i < source->parsed->mNumMeshes; i++)
        if (!check_faces(source->parsed->mMeshes[i], &has_polygons, source->context.error))
            return false;
    if (has_polygons)
        source->parsed = aiApplyPostProcessing(source->parsed, aiProcess_Triangulate);
    return source->parsed || vb_fail(source->context.error, VB_ERROR_FORMAT, "its polygons cannot be made triangles");
}

static bool tidy(const vb_parsed *source, vb_bytes *file) {
    const vb_gltf *context = &source->context;
    if (vb_source_is(source, ".obj"))
        return source->visit ? vb_reduce_obj_to_libraries(file, context->error) : vb_tidy_obj(context, file);
    if (vb_source_is(source, ".ply"))
        return vb_tidy_ply(context, file);
    return !vb_source_is(source, ".stl") || vb_tidy_stl(file, context->error);
}

static bool names_no_file(const vb_parsed *source, vb_bytes file) {
    static const char comment[] = "TextureFile";
    return vb_source_is(source, ".stl") ||
           (vb_source_is(source, ".ply") && !memmem(file.data, file.size, comment, strlen(comment)));
}

bool vb_source_open(vb_parsed *source, const char *path, const vb_load_options *options, vb_error *error) {
    source->context = (vb_gltf){.error = error, .path = path, .callbacks = &options->callbacks};
    vb_gltf_shared *shared = source->context.shared = vb_alloc(1, sizeof *shared, error);
    if (!shared || !vb_file_read(path, VB_MAX_FILE_BYTES, &shared->file, error))
        return false;
    if (source->visit && names_no_file(source, shared->file))
        return true;
    bool ok = check_content(shared->file, error) && tidy(source, &shared->file) &&
              (source->context.source = vb_source_create(path, options, error)) && parse(source);
    vb_bytes_free(&shared->file);
    return (ok && triangulate(source)) || vb_fail_in(error, "%s", path);
}

void vb_source_close(vb_parsed *source) {
    aiReleaseImport(source->parsed);
    json_decref(source->library_folders);
    json_decref(source->library_names);
    vb_gltf_close(&source->context);
}
