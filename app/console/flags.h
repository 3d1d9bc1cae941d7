// A command's flags, and the parsing of a command line against them.
#pragma once

#include "render/renderer.h"
#include "scene/open/overrides.h"

typedef struct flag {
    const char *name;  // without its dashes; NULL ends a list
    const char *value; // as help shows it, such as "FILE"; NULL for a switch
    const char *help;
    char letter;              // its short form, or 0
    const char *const *words; // that its value may be, for help and completion; may be NULL
} flag;

// Flags that several commands share. The parser checks and converts these itself.
enum shared_flags {
    FLAGS_SCENE = 1,  // those of scene/open/overrides.h, and --strict
    FLAGS_DEVICE = 2, // --device and --threads
};

enum {
    MAX_FLAGS = SETTING_COUNT + 32 // of one command
};

typedef struct arguments arguments;

typedef struct command {
    const char *name;
    const char *operands; // as help shows them: "REFERENCE IMAGE"
    const char *summary;  // one line
    unsigned min_operands, max_operands;
    const flag *flags; // its own
    unsigned shared_flags;
    // On false, main prints the message unless it is empty, and exits with the status.
    bool (*run)(const arguments *args, failure *why);
} command;

struct arguments {
    const command *command;
    char *const *operands;         // ends with NULL
    const char *values[MAX_FLAGS]; // read these with the functions below
    scene_overrides overrides;
    raysmith_renderer_desc device;
    bool gpu_named; // by --device cuda:N
    bool help;
};

typedef struct listed_flag {
    flag flag;
    const char *group;  // its heading in help
    const setting *row; // NULL unless it is a setting
} listed_flag;

// All that a command takes, in the order of its help. Ends with a flag of no name.
typedef struct flag_list {
    listed_flag items[MAX_FLAGS + 1];
} flag_list;

flag_list command_list_flags(const command *chosen);

// A flag's help, with any words that it takes.
typedef struct help_text {
    char text[200];
} help_text;

help_text flag_help(const flag *described);

// `words` are those after the command's name, and end with NULL. The operands are gathered at
// their start. Fails with STATUS_USAGE.
bool arguments_parse(const command *chosen, char **words, arguments *args, failure *why);
void command_print_help(const command *chosen);

// The value of one of the command's flags: "" for a switch, and NULL if it was not given.
const char *flag_text(const arguments *args, const char *name);
// These leave `value` as it was if the flag was not given.
bool flag_number(const arguments *args, const char *name, double min, double max, double *value,
                 failure *why);
bool flag_count(const arguments *args, const char *name, uint32_t min, uint32_t max,
                uint32_t *value, failure *why);
