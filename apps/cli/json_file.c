#include "json_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_FILE_BYTES = 1 << 30 };

// Steps over the byte order mark that some editors put before UTF-8.
static bool skip_mark(FILE *file, vb_error *error) {
    int first = getc(file);
    if (first == EOF)
        return vb_cli_fail(error, "%s", ferror(file) ? strerror(errno) : "it is empty");
    if (first < 0x80)
        return ungetc(first, file) != EOF;
    return (first == 0xEF && getc(file) == 0xBB && getc(file) == 0xBF) ||
           vb_cli_fail(error, "it is not JSON in UTF-8; was it saved as UTF-16?");
}

static bool check_size(FILE *file, vb_error *error) {
    struct stat status;
    return fstat(fileno(file), &status) != 0 || status.st_size <= MAX_FILE_BYTES ||
           vb_cli_fail(error, "it has %jd bytes, and the limit is %d", (intmax_t)status.st_size, MAX_FILE_BYTES);
}

static json_t *parse_stream(FILE *file, vb_error *error) {
    if (!check_size(file, error) || !skip_mark(file, error))
        return NULL;
    json_error_t problem;
    json_t *root = json_loadf(file, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!root && !*problem.text)
        vb_cli_set_error(error, "out of memory");
    else if (!root)
        vb_cli_set_error(error, "line %d: %s", problem.line, problem.text);
    return root;
}

json_t *vb_cli_load_json(const char *path, vb_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        vb_cli_set_error(error, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    json_t *root = parse_stream(file, error);
    fclose(file);
    if (!root)
        vb_cli_set_error(error, "%s: %s", path, error->message);
    return root;
}

bool vb_cli_save_json(const char *path, json_t *value, vb_error *error) {
    char *text = json_dumps(value, JSON_INDENT(1));
    bool ok = text ? vb_file_save(path, text, strlen(text), error) : vb_cli_fail(error, "out of memory");
    free(text);
    json_decref(value);
    return ok;
}
