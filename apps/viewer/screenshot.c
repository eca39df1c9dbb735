#include "screenshot.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Making the file claims its name, even against another viewer in the same folder.
static bool claim_name(vb_file_path *path, vb_error *error) {
    for (unsigned number = 1;; number++) {
        snprintf(path->text, sizeof path->text, "visbuf-%04u.png", number);
        int file = open(path->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            close(file);
            return true;
        }
        if (errno != EEXIST)
            return vb_cli_fail(error, "cannot write %s in the current folder: %s", path->text, strerror(errno));
    }
}

bool vb_screenshot_save(const vb_image *picture, vb_file_path *path, vb_error *error) {
    if (!claim_name(path, error))
        return false;
    if (vb_image_save(path->text, picture, error))
        return true;
    unlink(path->text);
    return false;
}
