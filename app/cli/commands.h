// The program's commands, and what they share. A new command is one file and one row here.
#pragma once

#include "app/cli/flags.h"

// In the order of --help. The row NAME stands for `const command NAME_command`.
#define COMMAND_LIST(COMMAND)                                                                      \
    COMMAND(render)                                                                                \
    COMMAND(view)                                                                                  \
    COMMAND(info)                                                                                  \
    COMMAND(compare)                                                                               \
    COMMAND(test)                                                                                  \
    COMMAND(bench)                                                                                 \
    COMMAND(devices)

#define DECLARE_COMMAND(name) extern const command name##_command;
COMMAND_LIST(DECLARE_COMMAND)

// Prints the scene's warnings. Under --strict, any is a failure.
bool report_warnings(const arguments *args, const scene *s, failure *why);

// Says on standard error which device --device auto took, and why if that is not a GPU.
void report_device(const arguments *args, const renderer *r);

// A message may quote a name that is not UTF-8, which JSON cannot hold.
json_t *message_json(const char *message);

// Prints a result on standard output, and releases it. NULL, as from a failed json_pack, fails.
bool print_json(json_t *result, failure *why);

// The text that print_json would print. Releases `value`; the caller frees the text, if any.
char *json_text(json_t *value);

// Rounds a measurement for JSON, where more digits would be noise.
static inline double thousandths(double value) {
    return round(value * 1e3) / 1e3;
}
