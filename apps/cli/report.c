#include "report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALUE_COLUMN = 28, INDENT = 2, JSON_DIGITS = 10 };

json_t *vb_cli_json_number(double number) {
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number) : json_real(number);
}

void vb_cli_json_set(json_t **object, const char *key, json_t *value) {
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

void vb_cli_json_append(json_t **list, json_t *value) {
    if (json_array_append_new(*list, value) != 0) {
        json_decref(*list);
        *list = NULL;
    }
}

json_t *vb_cli_json_text(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *c = ascii; *c; c++)
        if (*c & 0x80)
            *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *vb_cli_json_figures(const vb_stat *figures, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        vb_cli_json_set(&object, figures[i].name, vb_cli_json_number(figures[i].value));
    return object;
}

static void print_value(const json_t *value) {
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? ", " : "", stdout);
        print_value(json_array_get(value, i));
    }
    if (json_is_string(value))
        vb_cli_put_text(json_string_value(value), stdout);
    else if (json_is_number(value))
        printf(json_is_integer(value) ? "%.0f" : "%.6g", json_number_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", stdout);
    else if (!json_array_size(value))
        putchar('-');
}

static void print_object(json_t *object, int indent) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (json_is_object(value)) {
            printf("%*s%s\n", indent, "", key);
            print_object(value, indent + INDENT);
        } else if (json_is_object(json_array_get(value, 0))) {
            printf("%*s%s\n", indent, "", key);
            for (size_t i = 0; i < json_array_size(value); i++) {
                fputs(i ? "\n" : "", stdout);
                print_object(json_array_get(value, i), indent + INDENT);
            }
        } else {
            printf("%*s%-*s ", indent, "", VALUE_COLUMN - indent - 1, key);
            print_value(value);
            putchar('\n');
        }
    }
}

bool vb_cli_print_report(json_t *report, bool as_json, vb_error *error) {
    if (!report)
        return vb_cli_fail(error, "out of memory");
    if (as_json) {
        json_dumpf(report, stdout, JSON_INDENT(INDENT) | JSON_REAL_PRECISION(JSON_DIGITS));
        putchar('\n');
    } else {
        print_object(report, 0);
    }
    json_decref(report);
    return true;
}
