#include "scene/open/in_use.h"

#include <unistd.h>

#include "scene/util/paths.h"

bool refuse_input(const char *input, failure *why) {
    return FAIL(why, STATUS_USAGE, "%s is an input, and will not be overwritten", input);
}

bool check_file_spared(const char *input, const key_set *outputs, failure *why) {
    return !input || key_set_find(outputs, key_of_file(input)) == NO_INDEX ||
           refuse_input(input, why);
}

bool check_scene_spared(const scene *s, const key_set *outputs, failure *why) {
    for (uint32_t i = 0; i < s->files.count; i++)
        if (!check_file_spared(s->files.items[i], outputs, why))
            return false;
    return true;
}

static bool check_differ(const char *input, const char *output, failure *why) {
    return !input || !path_same_file(input, output) || refuse_input(input, why);
}

bool check_output_spares(const char *output, const char *input, const scene *s, failure *why) {
    if (access(output, F_OK) != 0)
        return true;
    for (uint32_t i = 0; i < s->files.count; i++)
        if (!check_differ(s->files.items[i], output, why))
            return false;
    return check_differ(input, output, why);
}
