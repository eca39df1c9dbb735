#include "scene_files.h"

#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    char text[40];
} file_identity;

static bool identify(const char *path, file_identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    snprintf(identity->text, sizeof identity->text, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    return true;
}

typedef struct {
    const vb_callbacks *next;
    pthread_mutex_t lock; // guards the rest
    json_t *files;
    bool incomplete;
} listener;

static void on_log(void *user, vb_log_level level, const char *message) {
    static const char prefix[] = "reading ";
    listener *heard = user;
    file_identity identity;
    if (level == VB_LOG_INFO && strncmp(message, prefix, strlen(prefix)) == 0 &&
        identify(message + strlen(prefix), &identity)) {
        pthread_mutex_lock(&heard->lock);
        heard->incomplete |= json_object_set_new(heard->files, identity.text, json_true()) != 0;
        pthread_mutex_unlock(&heard->lock);
    }
    if (heard->next->log)
        heard->next->log(heard->next->user, level, message);
}

static void on_progress(void *user, const char *task, uint64_t done, uint64_t total) {
    const vb_callbacks *next = ((const listener *)user)->next;
    if (next->progress)
        next->progress(next->user, task, done, total);
}

vb_scene *vb_cli_load_noting_files(const char *source, const vb_load_options *options, json_t **files,
                                   vb_error *error) {
    *files = json_object();
    listener heard = {.next = &options->callbacks, .lock = PTHREAD_MUTEX_INITIALIZER, .files = *files};
    vb_load_options listening = *options;
    listening.callbacks = (vb_callbacks){.log = on_log, .progress = on_progress, .user = &heard};
    vb_scene *scene = vb_scene_load(source, &listening, error);
    if (!scene || !heard.incomplete)
        return scene;
    vb_scene_destroy(scene);
    vb_cli_set_error(error, "out of memory");
    return NULL;
}

bool vb_cli_check_spares_files(const char *output, const json_t *files, vb_error *error) {
    file_identity identity;
    return !json_object_size(files) || !identify(output, &identity) || !json_object_get(files, identity.text) ||
           vb_cli_fail(error, "cannot write %s: it is also an input, which the scene reads; choose another name",
                       output);
}
