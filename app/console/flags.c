#include "app/console/flags.h"

#include <stdio.h>

#include "scene/util/text.h"

enum {
    HELP_COLUMN = 30
};

static const char *const device_names[] = {"auto", "cpu", "cuda", NULL};

static bool read_device(arguments *args, failure *why) {
    static const char *const forms[] = {"auto", "cpu", "cuda", "cuda:N", NULL};
    const char *value = flag_text(args, "device");
    args->gpu_named = value && strncmp(value, "cuda:", 5) == 0;
    int kind =
        args->gpu_named ? RAYSMITH_DEVICE_CUDA : word_index(device_names, value ? value : "auto");
    args->device.device = (raysmith_device)kind;
    bool ok = kind < 0 ? fail_unknown_word(why, STATUS_USAGE, "device", value, forms)
                       : !args->gpu_named ||
                             parse_count(value + 5, 0, INT32_MAX, &args->device.gpu_index, why);
    return (ok || FAIL_IN(why, "--device")) &&
           flag_count(args, "threads", 0, MOST_THREADS, &args->device.threads, why);
}

flag_list command_list_flags(const command *chosen) {
    static const char scene_group[] = "Scene (these override the input's own)";
    static const flag strict = {"strict", .help = "any warning about the input is an error"},
                      device = {"device", "auto|cpu|cuda[:N]",
                                "auto takes a GPU if one works; cuda insists",
                                .words = device_names},
                      threads = {"threads", "N",
                                 .help = "for all work on the CPU; 0 is one a core"},
                      help = {"help", .help = "print this help", .letter = 'h'};
    flag_list list = {0};
    listed_flag *next = list.items;
    for (size_t i = 0; chosen->flags[i].name; i++)
        *next++ = (listed_flag){chosen->flags[i], .group = "Flags"};
    if (chosen->shared_flags & FLAGS_SCENE) {
        for (size_t i = 0; i < SETTING_COUNT; i++) {
            const setting *row = &setting_rows[i];
            flag made = {row->field.key, row->value, row->help, .words = row->field.words};
            *next++ = (listed_flag){made, scene_group, row};
        }
        *next++ = (listed_flag){strict, .group = scene_group};
    }
    if (chosen->shared_flags & FLAGS_DEVICE) {
        *next++ = (listed_flag){device, .group = "Device"};
        *next++ = (listed_flag){threads, .group = "Device"};
    }
    *next = (listed_flag){help, .group = "Help"};
    return list;
}

// `words` is at the flag, and ends up at its last word. `attached` is what followed an "=".
static bool take_flag(const listed_flag *listed, const char **kept, const char *attached,
                      char *const **words, arguments *args, failure *why) {
    const flag *found = &listed->flag;
    const char *value = attached, *next = (*words)[1];
    if (!found->value && attached)
        return FAIL(why, STATUS_USAGE, "--%s takes no value", found->name);
    // A single dash may start a value, as in --eye -1,2,3.
    if (found->value && !attached && next && strncmp(next, "--", 2) != 0)
        value = *++*words;
    if (found->value && (!value || !value[0]))
        return FAIL(why, STATUS_USAGE, "--%s needs a value: %s", found->name, found->value);
    *kept = value ? value : "";
    args->help |= strcmp(found->name, "help") == 0;
    return !listed->row ||
           overrides_set(&args->overrides, (setting_key)(listed->row - setting_rows), *kept, why) ||
           FAIL_IN(why, "--%s", found->name);
}

static bool parse_flag(char *const **words, arguments *args, failure *why) {
    const char *word = **words, *equals = strchr(word, '=');
    bool is_long = word[1] == '-';
    int length = (int)strcspn(word, "=");
    char name[80];
    snprintf(name, sizeof name, "%.*s", length - 1 - is_long, word + 1 + is_long);

    suggestion guess = {.typed = name};
    flag_list list = command_list_flags(args->command);
    for (const listed_flag *listed = list.items; listed->flag.name; listed++) {
        const flag *known = &listed->flag;
        if (is_long ? strcmp(name, known->name) == 0 : length == 2 && name[0] == known->letter)
            return take_flag(listed, &args->values[listed - list.items], equals ? equals + 1 : NULL,
                             words, args, why);
        suggestion_consider(&guess, known->name);
    }
    if (guess.best)
        return FAIL(why, STATUS_USAGE, "unknown flag %.*s; did you mean --%s?", length, word,
                    guess.best);
    return FAIL(why, STATUS_USAGE, "unknown flag %.*s; see raysmith %s --help", length, word,
                args->command->name);
}

bool arguments_parse(const command *chosen, char **words, arguments *args, failure *why) {
    *args = (arguments){.command = chosen, .operands = words};
    unsigned count = 0;
    char *const *next = words;
    for (bool flags_ended = false; *next && !args->help; next++) {
        char *word = *next;
        if (!flags_ended && strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && word[0] == '-' && word[1]) {
            if (!parse_flag(&next, args, why))
                return false;
        } else if (count < chosen->max_operands) {
            words[count++] = word;
        } else {
            return FAIL(why, STATUS_USAGE, "unexpected \"%s\"; usage: raysmith %s %s", word,
                        chosen->name, chosen->operands);
        }
    }
    words[count] = NULL;
    if (args->help || !read_device(args, why))
        return args->help;
    return count >= chosen->min_operands ||
           FAIL(why, STATUS_USAGE, "too few arguments; usage: raysmith %s %s", chosen->name,
                chosen->operands);
}

help_text flag_help(const flag *described) {
    help_text help;
    int length = snprintf(help.text, sizeof help.text, "%s", described->help);
    bool lists_words = described->words && described->value && strstr(described->value, "NAME");
    for (size_t i = 0; lists_words && described->words[i] && length < (int)sizeof help.text; i++)
        length += snprintf(help.text + length, sizeof help.text - (size_t)length, "%c %s",
                           i ? ',' : ':', described->words[i]);
    return help;
}

static void print_flag_help(const flag *shown) {
    int width = shown->letter ? printf("  -%c, ", shown->letter) : printf("  ");
    width += printf("--%s %s", shown->name, shown->value ? shown->value : "");
    printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", flag_help(shown).text);
}

void command_print_help(const command *chosen) {
    printf("Usage: raysmith %s%s%s [FLAGS]\n\n%s\n", chosen->name, chosen->operands[0] ? " " : "",
           chosen->operands, chosen->summary);
    flag_list list = command_list_flags(chosen);
    for (const listed_flag *listed = list.items; listed->flag.name; listed++) {
        if (listed == list.items || strcmp(listed->group, listed[-1].group) != 0)
            printf("\n%s:\n", listed->group);
        print_flag_help(&listed->flag);
    }
}

const char *flag_text(const arguments *args, const char *name) {
    flag_list list = command_list_flags(args->command);
    for (size_t i = 0; list.items[i].flag.name; i++)
        if (strcmp(list.items[i].flag.name, name) == 0)
            return args->values[i];
    return NULL;
}

bool flag_number(const arguments *args, const char *name, double min, double max, double *value,
                 failure *why) {
    const char *text = flag_text(args, name);
    return !text || parse_number(text, min, max, value, why) || FAIL_IN(why, "--%s", name);
}

bool flag_count(const arguments *args, const char *name, uint32_t min, uint32_t max,
                uint32_t *value, failure *why) {
    const char *text = flag_text(args, name);
    return !text || parse_count(text, min, max, value, why) || FAIL_IN(why, "--%s", name);
}
