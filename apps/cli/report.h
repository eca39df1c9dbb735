// Figures on standard output. A command builds one JSON object, which is printed as it is or as text.
#ifndef VB_CLI_REPORT_H
#define VB_CLI_REPORT_H

#include "console.h"

#include <jansson.h>

// An integer if it is whole, and null if it is not finite.
json_t *vb_cli_json_number(double number);
// A name that is not UTF-8 keeps its ASCII, and gets '?' for the other bytes.
json_t *vb_cli_json_text(const char *text);
json_t *vb_cli_json_figures(const vb_stat *figures, size_t count);
// Takes `value`. If it cannot be added, the object is released and becomes NULL.
void vb_cli_json_set(json_t **object, const char *key, json_t *value);
void vb_cli_json_append(json_t **list, json_t *value);

// Takes `report`. NULL stands for running out of memory while building it.
bool vb_cli_print_report(json_t *report, bool as_json, vb_error *error);

#endif
