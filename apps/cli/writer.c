#include "writer.h"

#include "json_file.h"
#include "outputs.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The queue holds a frame of small views, so that the renderer need not wait, but few large ones.
enum { MAX_THREADS = 64, QUEUE_LENGTH = 256, QUEUE_BYTES = 128 << 20 };

typedef struct {
    vb_cli_output output;
    vb_image image; // has no pixels in a job for JSON
    json_t *json;
    vb_file_path path;
} file_job;

struct vb_writer {
    pthread_t threads[MAX_THREADS];
    size_t thread_count, cores;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t job_added, job_taken;
    file_job queue[QUEUE_LENGTH];
    uint64_t added, taken;
    size_t queued_bytes;
    bool finishing, failed;
    vb_error error;
};

static size_t bytes_of(const vb_image *image) {
    return (size_t)image->width * image->height * image->channels * (image->type == VB_UINT8 ? 1 : sizeof(float));
}

static size_t usable_cores(void) {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return (size_t)CPU_COUNT(&cores);
#endif
    return (size_t)sysconf(_SC_NPROCESSORS_ONLN);
}

static bool take_job(vb_writer *writer, file_job *job) {
    pthread_mutex_lock(&writer->lock);
    while (writer->taken == writer->added && !writer->finishing)
        pthread_cond_wait(&writer->job_added, &writer->lock);
    bool found = writer->taken < writer->added;
    if (found) {
        *job = writer->queue[writer->taken++ % QUEUE_LENGTH];
        writer->queued_bytes -= bytes_of(&job->image);
        pthread_cond_signal(&writer->job_taken);
    }
    pthread_mutex_unlock(&writer->lock);
    return found;
}

static void *save_files(void *argument) {
    vb_writer *writer = argument;
    for (file_job job; take_job(writer, &job);) {
        vb_error error = {0};
        bool ok = job.image.pixels ? vb_cli_save_output(job.output, &job.image, job.path.text, &error)
                                   : vb_cli_save_json(job.path.text, job.json, &error);
        free(job.image.pixels);
        pthread_mutex_lock(&writer->lock);
        if (!ok && !writer->failed) {
            writer->failed = true;
            writer->error = error;
        }
        pthread_mutex_unlock(&writer->lock);
    }
    return NULL;
}

// Starts one more, unless each core has its own.
static void add_thread(vb_writer *writer) {
    if (writer->thread_count < writer->cores && writer->thread_count < MAX_THREADS &&
        pthread_create(&writer->threads[writer->thread_count], NULL, save_files, writer) == 0)
        writer->thread_count++;
}

vb_writer *vb_cli_create_writer(vb_error *error) {
    vb_writer *writer = vb_cli_alloc(1, sizeof *writer, error);
    if (!writer)
        return NULL;
    writer->cores = usable_cores();
    writer->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    writer->job_added = writer->job_taken = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    add_thread(writer);
    if (writer->thread_count)
        return writer;
    vb_cli_set_error(error, "cannot start a thread");
    free(writer);
    return NULL;
}

bool vb_cli_writer_ok(vb_writer *writer, vb_error *error) {
    pthread_mutex_lock(&writer->lock);
    bool ok = !writer->failed || vb_cli_fail(error, "%s", writer->error.message);
    pthread_mutex_unlock(&writer->lock);
    return ok;
}

static bool add_job(vb_writer *writer, const file_job *job, vb_error *error) {
    if (writer->added)
        add_thread(writer);
    pthread_mutex_lock(&writer->lock);
    while (writer->added - writer->taken == QUEUE_LENGTH || writer->queued_bytes >= QUEUE_BYTES)
        pthread_cond_wait(&writer->job_taken, &writer->lock);
    writer->queue[writer->added++ % QUEUE_LENGTH] = *job;
    writer->queued_bytes += bytes_of(&job->image);
    pthread_cond_signal(&writer->job_added);
    pthread_mutex_unlock(&writer->lock);
    return vb_cli_writer_ok(writer, error);
}

bool vb_cli_write(vb_writer *writer, vb_cli_output output, const vb_image *image, const vb_file_path *path,
                  vb_error *error) {
    file_job job = {.output = output, .image = *image, .path = *path};
    job.image.pixels = vb_cli_alloc(bytes_of(image), 1, error);
    if (!job.image.pixels)
        return false;
    memcpy(job.image.pixels, image->pixels, bytes_of(image));
    return add_job(writer, &job, error);
}

bool vb_cli_write_json(vb_writer *writer, json_t *json, const vb_file_path *path, vb_error *error) {
    return add_job(writer, &(file_job){.json = json, .path = *path}, error);
}

bool vb_cli_finish_writer(vb_writer *writer, vb_error *error) {
    pthread_mutex_lock(&writer->lock);
    writer->finishing = true;
    pthread_cond_broadcast(&writer->job_added);
    pthread_mutex_unlock(&writer->lock);
    for (size_t i = 0; i < writer->thread_count; i++)
        pthread_join(writer->threads[i], NULL);
    bool ok = vb_cli_writer_ok(writer, error);
    free(writer);
    return ok;
}
