// Makes a 3MF package.
#ifndef VB_TESTS_FORMATS_ARCHIVE_H
#define VB_TESTS_FORMATS_ARCHIVE_H

#include "base/file.h"
#include "support/test.h"

#define MINIZ_NO_ZLIB_COMPATIBLE_NAMES
#include <miniz/miniz.h>

// Its root part is the model. It has the other under that name, unless that is NULL. Release it with vb_bytes_free.
static inline vb_bytes make_package(vb_bytes model, const char *other_name, vb_bytes other) {
    static const char relationships[] = "<Relationships><Relationship Target='/a.png' Type='x/thumbnail'/>"
                                        "<Relationship Target='/3D/my%20part.model' Type='x/3dmodel'/></Relationships>";
    mz_zip_archive zip = {0};
    void *data = NULL;
    size_t size = 0;
    assert_true(mz_zip_writer_init_heap(&zip, 0, 0) &&
                mz_zip_writer_add_mem(&zip, "_rels/.rels", relationships, strlen(relationships), MZ_NO_COMPRESSION) &&
                mz_zip_writer_add_mem(&zip, "3D/my part.model", model.data, model.size, MZ_BEST_SPEED) &&
                (!other_name || mz_zip_writer_add_mem(&zip, other_name, other.data, other.size, MZ_NO_COMPRESSION)) &&
                mz_zip_writer_finalize_heap_archive(&zip, &data, &size) && mz_zip_writer_end(&zip));
    return (vb_bytes){data, size};
}

#endif
