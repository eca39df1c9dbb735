#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

static void format_line(char *line, size_t size, const char *format, va_list arguments) {
    (void)vsnprintf(line, size, format, arguments);
    for (unsigned char *c = (unsigned char *)line; *c; c++) {
        bool c1_control = c[0] == 0xC2 && c[1] >= 0x80 && c[1] <= 0x9F;
        if (c1_control)
            c[0] = c[1] = '?';
        else if (*c < 0x20 || *c == 0x7F)
            *c = '?';
    }
}

void vb_error_set(vb_error *error, vb_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    format_line(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

void vb_error_prefix(vb_error *error, const char *format, ...) {
    if (!error)
        return;
    char context[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    format_line(context, sizeof context, format, arguments);
    va_end(arguments);
    vb_error cause = *error;
    vb_error_set(error, cause.status, "%s: %s", context, cause.message);
}

void vb_log(const vb_callbacks *callbacks, vb_log_level level, const char *format, ...) {
    if (!callbacks || !callbacks->log)
        return;
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, sizeof line, format, arguments);
    va_end(arguments);
    callbacks->log(callbacks->user, level, line);
}

void vb_progress(const vb_callbacks *callbacks, const char *task, uint64_t done, uint64_t total) {
    if (callbacks && callbacks->progress)
        callbacks->progress(callbacks->user, task, done, total);
}
