#include "paths.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool vb_cli_has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    for (const char *each = extensions; dot && each; each = strchr(each + 1, '.'))
        if (strlen(dot) == strcspn(each, " ") && strncasecmp(dot, each, strlen(dot)) == 0)
            return true;
    return false;
}

bool vb_cli_check_extension(const char *path, const char *extensions, vb_error *error) {
    return vb_cli_has_extension(path, extensions) ||
           vb_cli_fail(error, "cannot write %s: the name must end in one of: %s", path, extensions);
}

// The length of the placeholder that starts here, or 0. The %d of "100%done" is not one.
static size_t placeholder_length(const char *text) {
    if (text[0] != '%')
        return 0;
    if (text[1] == 'd')
        return isalpha((unsigned char)text[2]) ? 0 : 2;
    return text[1] == '0' && isdigit((unsigned char)text[2]) && text[3] == 'd' ? 4 : 0;
}

bool vb_cli_is_numbered(const char *name) {
    while (*name && !placeholder_length(name))
        name++;
    return *name != '\0';
}

bool vb_cli_number_path(const char *name, uint32_t number, vb_file_path *path, vb_error *error) {
    enum { LONGEST_NUMBER = 10 };
    size_t used = 0;
    for (const char *rest = name; *rest;) {
        if (used + LONGEST_NUMBER >= sizeof path->text)
            return vb_cli_fail(error, "an output's name is too long: %s", name);
        size_t length = number == VB_NONE ? 0 : placeholder_length(rest);
        if (length)
            used += (size_t)snprintf(path->text + used, LONGEST_NUMBER + 1, "%0*u", length == 4 ? rest[2] - '0' : 1,
                                     number);
        else
            path->text[used++] = *rest++;
        rest += length;
    }
    path->text[used] = '\0';
    return true;
}

bool vb_cli_file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

bool vb_cli_check_writable(const char *path, vb_error *error) {
    struct stat status;
    int problem = stat(path, &status) == 0 ? 0 : errno;
    if (!problem && !S_ISREG(status.st_mode))
        return vb_cli_fail(error, "cannot write %s: it is not a regular file", path);
    if (problem && problem != ENOENT)
        return vb_cli_fail(error, "cannot write %s: %s", path, strerror(problem));
    vb_file_path copy;
    snprintf(copy.text, sizeof copy.text, "%s", path);
    const char *folder = dirname(copy.text);
    if (access(folder, W_OK | X_OK) == 0)
        return true;
    return errno == ENOENT ? vb_cli_fail(error, "cannot write %s: there is no folder %s", path, folder)
                           : vb_cli_fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool vb_cli_check_spares_input(const char *output, const char *input, vb_error *error) {
    struct stat a, b;
    return stat(output, &a) != 0 || stat(input, &b) != 0 || a.st_dev != b.st_dev || a.st_ino != b.st_ino ||
           vb_cli_fail(error, "cannot write %s: it is also an input", output);
}
