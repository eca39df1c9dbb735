#include "writer.h"

#include "outputs.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The queue holds a frame of small views, so that the renderer need not wait, but few large ones.
enum { MAX_THREADS = 64, QUEUE_LENGTH = 256, QUEUE_BYTES = 128 << 20 };

typedef struct {
    vb_output output;
    vb_image image;
    vb_file_path path;
} file_job;

struct vb_writer {
    pthread_t threads[MAX_THREADS];
    size_t thread_count;
    uint64_t file_count;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t job_added, job_taken;
    file_job queue[QUEUE_LENGTH];
    uint64_t added, taken, saved;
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
        bool ok = vb_cli_save_output(job.output, &job.image, job.path.text, &error);
        free(job.image.pixels);
        pthread_mutex_lock(&writer->lock);
        if (!ok && !writer->failed) {
            writer->failed = true;
            writer->error = error;
        }
        vb_cli_progress("rendering", ++writer->saved, writer->file_count);
        pthread_mutex_unlock(&writer->lock);
    }
    return NULL;
}

vb_writer *vb_cli_start_writer(uint64_t file_count, vb_error *error) {
    vb_writer *writer = vb_cli_alloc(1, sizeof *writer, error);
    if (!writer)
        return NULL;
    writer->file_count = file_count;
    writer->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    writer->job_added = writer->job_taken = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    size_t cores = usable_cores();
    while (writer->thread_count < cores && writer->thread_count < file_count && writer->thread_count < MAX_THREADS &&
           pthread_create(&writer->threads[writer->thread_count], NULL, save_files, writer) == 0)
        writer->thread_count++;
    if (writer->thread_count)
        return writer;
    vb_cli_set_error(error, "cannot start a thread");
    free(writer);
    return NULL;
}

bool vb_cli_write(vb_writer *writer, vb_output output, const vb_image *image, const vb_file_path *path,
                  vb_error *error) {
    vb_image copy = *image;
    copy.pixels = vb_cli_alloc(bytes_of(image), 1, error);
    if (!copy.pixels)
        return false;
    memcpy(copy.pixels, image->pixels, bytes_of(image));

    pthread_mutex_lock(&writer->lock);
    while (writer->added - writer->taken == QUEUE_LENGTH || writer->queued_bytes >= QUEUE_BYTES)
        pthread_cond_wait(&writer->job_taken, &writer->lock);
    writer->queue[writer->added++ % QUEUE_LENGTH] = (file_job){output, copy, *path};
    writer->queued_bytes += bytes_of(image);
    pthread_cond_signal(&writer->job_added);
    bool ok = !writer->failed || vb_cli_fail(error, "%s", writer->error.message);
    pthread_mutex_unlock(&writer->lock);
    return ok;
}

bool vb_cli_finish_writer(vb_writer *writer, vb_error *error) {
    pthread_mutex_lock(&writer->lock);
    writer->finishing = true;
    pthread_cond_broadcast(&writer->job_added);
    pthread_mutex_unlock(&writer->lock);
    for (size_t i = 0; i < writer->thread_count; i++)
        pthread_join(writer->threads[i], NULL);
    bool ok = !writer->failed || vb_cli_fail(error, "%s", writer->error.message);
    free(writer);
    return ok;
}
