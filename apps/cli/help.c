#include "options.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 30 };

static void print_option(const vb_option *option) {
    int column = printf("  %s%s%s", option->name, option->value ? " " : "", option->value ? option->value : "");
    for (const char *line = option->help; *line;) {
        if (column + 2 > HELP_COLUMN) {
            putchar('\n');
            column = 0;
        }
        int length = (int)strcspn(line, "\n");
        column += printf("%*s%.*s", HELP_COLUMN - column, "", length, line);
        line += length + (line[length] == '\n');
    }
    putchar('\n');
}

static void print_command(const vb_command *command) {
    printf("Usage: visbuf %s %s\n\n%s.\n", command->name, command->usage, command->summary);
    const char *heading = NULL; // held back until the command has an option under it
    vb_option_cursor cursor = {0};
    for (const vb_option *option; (option = vb_cli_next_option(&cursor));) {
        heading = option->name ? heading : option->help;
        if (!option->name || !(option->commands & command->bit))
            continue;
        if (heading)
            printf("\n%s:\n", heading);
        heading = NULL;
        print_option(option);
    }
    printf("\nExamples:\n%s", command->examples);
}

void vb_cli_print_help(const vb_command *command) {
    if (command) {
        print_command(command);
        return;
    }
    puts("Usage: visbuf COMMAND [options]\n\nA visibility-buffer renderer.\n\nCommands:");
    for (const vb_command *const *each = vb_commands; *each; each++)
        printf("  %-9s %s\n", (*each)->name, (*each)->summary);
    puts("\nA SCENE is a .gltf, .glb, .obj, .ply, .stl, .off, .3mf, .fbx, .dae or .3ds file,\n"
         "or demo:town, demo:jungle, demo:spheres or demo:worlds.\n"
         "`visbuf COMMAND --help` lists a command's options, and `visbuf --version` prints the version.\n"
         "\nExample:\n"
         "  visbuf render demo:town -o town.png");
}
