#include "assimp/parse.h"

#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <string>

bool vb_assimp_parse(vb_bytes file, const char *extension, vb_parsed_user *use, void *context, vb_error *error) {
    try {
        Assimp::Importer importer;
        importer.SetIOHandler(new Assimp::MemoryIOSystem(file.data, file.size, nullptr));
        importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
        const aiScene *parsed = importer.ReadFile(std::string(AI_MEMORYIO_MAGIC_FILENAME) + extension, 0);
        if (parsed)
            return use(context, parsed);
        std::string message = importer.GetErrorString();
        size_t name = message.find(AI_MEMORYIO_MAGIC_FILENAME);
        if (name != std::string::npos)
            message.replace(name, AI_MEMORYIO_MAGIC_FILENAME_LENGTH, "*");
        return vb_fail(error, VB_ERROR_FORMAT, "%s", message.c_str());
    } catch (const std::exception &) {
        return vb_fail(error, VB_ERROR_MEMORY, "out of host memory");
    }
}
