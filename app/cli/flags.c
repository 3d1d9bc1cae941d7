#include "app/cli/flags.h"

#include <stdio.h>

#include "scene/util/text.h"

enum {
    STRICT_FLAG = OVERRIDE_COUNT,
    HELP_COLUMN = 30
};

static const flag scene_flags[] = {
    [OVERRIDE_SIZE] = {"size", "WxH", "the picture's size in pixels", 0},
    [OVERRIDE_SPP] = {"spp", "N", "samples per pixel", 0},
    [OVERRIDE_BOUNCES] = {"bounces", "N", "0 shows only emitters; 1 adds direct light", 0},
    [OVERRIDE_SEED] = {"seed", "N", "picks another pattern of noise", 0},
    [OVERRIDE_CLAMP] = {"clamp", "X", "the most that one path may add; 0 is off", 0},
    [OVERRIDE_EXPOSURE] = {"exposure", "STOPS", "brightens or darkens before the tone map", 0},
    [OVERRIDE_TONEMAP] = {"tonemap", "NAME", "neutral, aces, reinhard or none", 0},
    [OVERRIDE_NOISE] = {"noise", "X", "stop pixels once this clean, such as 0.01; 0 is off", 0},
    [OVERRIDE_DENOISE] = {"denoise", NULL, "filter with Open Image Denoise", 0},
    [OVERRIDE_TRANSPARENT] = {"transparent", NULL, "leave the background out, in .png or .exr", 0},
    [OVERRIDE_GROUND] = {"ground", NULL, "catch shadows on an unseen floor", 0},
    [OVERRIDE_CLAY] = {"clay", NULL, "one matte material on everything but lamps", 0},
    [OVERRIDE_WIREFRAME] = {"wireframe", "PIXELS", "draw triangles' edges this wide", 0},
    [OVERRIDE_EYE] = {"eye", "X,Y,Z", "where the camera is", 0},
    [OVERRIDE_TARGET] = {"target", "X,Y,Z", "what it looks at", 0},
    [OVERRIDE_FOV] = {"fov", "DEGREES", "its vertical field of view", 0},
    [OVERRIDE_AZIMUTH] = {"azimuth", "DEGREES", "round the target: 0 is the front, 90 is +x", 0},
    [OVERRIDE_ELEVATION] = {"elevation", "DEGREES", "above the target: from -90 to 90", 0},
    [OVERRIDE_NORMALIZE] = {"normalize", NULL, "centre the input, with a longest side of 1", 0},
    [OVERRIDE_UP] = {"up", "y|z", "the scene's up axis", 0},
    [OVERRIDE_ENV] = {"env", "NAME|R,G,B|FILE", "none, sky, studio, a colour or a panorama", 0},
    [STRICT_FLAG] = {"strict", NULL, "any warning about the input is an error", 0},
    {0},
};

static const flag device_flags[] = {
    {"device", "auto|cpu|cuda[:N]", "auto takes a GPU if one works; cuda insists", 0},
    {"threads", "N", "of the CPU back end; 0 is one a core", 0},
    {0},
};

static const flag help_flags[] = {{"help", NULL, "print this help", 'h'}, {0}};

static bool set_own(arguments *args, size_t index, const char *value, failure *why) {
    (void)why;
    args->values[index] = value;
    return true;
}

void option_list_set(option_list *list, const char *name, const char *value) {
    raysmith_option *slot = list->items;
    while (slot->name && strcmp(slot->name, name) != 0)
        slot++;
    *slot = (raysmith_option){name, value};
}

static bool set_scene(arguments *args, size_t index, const char *value, failure *why) {
    if (index == STRICT_FLAG) {
        args->strict = true;
        return true;
    }
    option_list_set(&args->options, scene_flags[index].name, value);
    return overrides_set(&args->overrides, (override_key)index, value, why);
}

static bool set_device(arguments *args, size_t index, const char *value, failure *why) {
    static const char *const names[] = {"auto", "cpu", "cuda", "cuda:N", NULL};
    raysmith_renderer_desc *desc = &args->device;
    if (strcmp(device_flags[index].name, "threads") == 0)
        return parse_count(value, 0, MOST_THREADS, &desc->threads, why);
    bool numbered = strncmp(value, "cuda:", 5) == 0;
    int preference = numbered ? RAYSMITH_DEVICE_CUDA : word_index(names, value);
    if (preference < 0)
        return fail_unknown_word(why, STATUS_USAGE, "device", value, names);
    desc->device = (raysmith_device)preference;
    desc->gpu_index = 0;
    args->gpu_named = numbered;
    return !numbered || parse_count(value + 5, 0, INT32_MAX, &desc->gpu_index, why);
}

static bool set_help(arguments *args, size_t index, const char *value, failure *why) {
    (void)index, (void)value, (void)why;
    args->help = true;
    return true;
}

typedef struct flag_group {
    const char *title;
    const flag *flags; // NULL if the command has none of these
    bool (*set)(arguments *args, size_t index, const char *value, failure *why);
} flag_group;

typedef struct flag_groups {
    flag_group items[4];
} flag_groups;

static flag_groups groups_of(const command *chosen) {
    unsigned shared = chosen->shared_flags;
    return (flag_groups){{
        {"Flags", chosen->flags, set_own},
        {"Scene (these override the input's own)", shared & FLAGS_SCENE ? scene_flags : NULL,
         set_scene},
        {"Device", shared & FLAGS_DEVICE ? device_flags : NULL, set_device},
        {"Help", help_flags, set_help},
    }};
}

// `words` is at the flag, and ends up at its last word. `attached` is what followed an "=".
static bool take_flag(const flag_group *group, size_t index, const char *attached,
                      char *const **words, arguments *args, failure *why) {
    const flag *found = &group->flags[index];
    const char *value = attached, *next = (*words)[1];
    if (!found->value && attached)
        return FAIL(why, STATUS_USAGE, "--%s takes no value", found->name);
    // A single dash may start a value, as in --eye -1,2,3.
    if (found->value && !attached && next && strncmp(next, "--", 2) != 0)
        value = *++*words;
    if (found->value && (!value || !value[0]))
        return FAIL(why, STATUS_USAGE, "--%s needs a value: %s", found->name, found->value);
    if (group->set(args, index, value ? value : "", why))
        return true;
    failure_prefix(why, "--%s", found->name);
    return false;
}

static bool parse_flag(char *const **words, arguments *args, failure *why) {
    const char *word = **words, *equals = strchr(word, '=');
    bool is_long = word[1] == '-';
    int length = (int)strcspn(word, "=");
    char name[80];
    snprintf(name, sizeof name, "%.*s", length - 1 - is_long, word + 1 + is_long);

    suggestion guess = {.typed = name};
    flag_groups groups = groups_of(args->command);
    for (const flag_group *group = groups.items; group < groups.items + COUNT_OF(groups.items);
         group++) {
        for (size_t i = 0; group->flags && group->flags[i].name; i++) {
            const flag *known = &group->flags[i];
            if (is_long ? strcmp(name, known->name) == 0 : length == 2 && name[0] == known->letter)
                return take_flag(group, i, equals ? equals + 1 : NULL, words, args, why);
            suggestion_consider(&guess, known->name);
        }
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
    return args->help || count >= chosen->min_operands ||
           FAIL(why, STATUS_USAGE, "too few arguments; usage: raysmith %s %s", chosen->name,
                chosen->operands);
}

static void print_flag_help(const flag *shown) {
    int width = shown->letter ? printf("  -%c, ", shown->letter) : printf("  ");
    width += printf("--%s %s", shown->name, shown->value ? shown->value : "");
    printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", shown->help);
}

void command_print_help(const command *chosen) {
    printf("Usage: raysmith %s%s%s [FLAGS]\n\n%s\n", chosen->name, chosen->operands[0] ? " " : "",
           chosen->operands, chosen->summary);
    flag_groups groups = groups_of(chosen);
    for (size_t i = 0; i < COUNT_OF(groups.items); i++) {
        if (groups.items[i].flags)
            printf("\n%s:\n", groups.items[i].title);
        for (const flag *shown = groups.items[i].flags; shown && shown->name; shown++)
            print_flag_help(shown);
    }
}

const char *flag_text(const arguments *args, const char *name) {
    const flag *own = args->command->flags;
    for (size_t i = 0; own && own[i].name; i++)
        if (strcmp(own[i].name, name) == 0)
            return args->values[i];
    return NULL;
}

bool flag_number(const arguments *args, const char *name, double min, double max, double *value,
                 failure *why) {
    const char *text = flag_text(args, name);
    if (!text || parse_number(text, min, max, value, why))
        return true;
    failure_prefix(why, "--%s", name);
    return false;
}

bool flag_count(const arguments *args, const char *name, uint32_t min, uint32_t max,
                uint32_t *value, failure *why) {
    const char *text = flag_text(args, name);
    if (!text || parse_count(text, min, max, value, why))
        return true;
    failure_prefix(why, "--%s", name);
    return false;
}
