#include "app/suite/init.h"

#include <unistd.h>

#include "app/suite/suite.h"
#include "scene/file/json_writer.h"
#include "scene/file/scene_file.h"
#include "scene/formats/key_set.h"
#include "scene/formats/read.h"
#include "scene/util/paths.h"

static bool check_input(const char *input, const char *spelt, failure *why) {
    if (!file_is_regular(input))
        return FAIL(why, STATUS_INPUT, "%s: there is no such file", input);
    if (!path_is_model(input) && !path_is_scene_file(input))
        return FAIL(why, STATUS_INPUT, "%s: is not a scene file or a mesh file", input);
    return is_utf8(spelt) ||
           FAIL(why, STATUS_USAGE, "%s: JSON cannot hold a name that is not UTF-8", input);
}

typedef struct case_name {
    char text[NAME_MAX + 16];
} case_name;

typedef struct case_names {
    key_set taken, stems;
    ARRAY(unsigned) next_numbers; // for each stem, so that no number is tried twice
} case_names;

// The file's own, and a number if that is taken. It has no dots, so no reference looks like a
// candidate.
static bool name_case(const char *input, case_names *names, case_name *name, failure *why) {
    const char *file = path_file_name(input);
    char *text = name->text;
    int length = snprintf(text, NAME_MAX + 1, "%.*s", (int)path_stem_length(file), file);
    for (char *dot = text; (dot = strchr(dot, '.'));)
        *dot = '-';
    uint32_t stem = key_set_add(&names->stems, key_of_name(span_of(text)));
    if (stem == NO_INDEX ||
        (stem == names->next_numbers.count && !ARRAY_PUSH(names->next_numbers, 2)))
        return FAIL_OUT_OF_MEMORY(why);
    while (!text[0] || !key_set_is_new(&names->taken, key_of_name(span_of(text))))
        snprintf(text + length, 16, "-%u", names->next_numbers.items[stem]++);
    return true;
}

static bool write_case(json_writer *w, const char *path, const char *input, case_names *names) {
    path_text spelt = path_relative(path, input);
    case_name name;
    if (!check_input(input, spelt.text, w->why) || !name_case(input, names, &name, w->why))
        return false;
    char reference[sizeof name.text + 16];
    snprintf(reference, sizeof reference, "references/%s.png", name.text);
    write_item(w, NULL);
    bool outer = write_open(w, '{', false);
    write_word(w, "name", name.text);
    write_word(w, "scene", spelt.text);
    write_word(w, "reference", reference);
    write_close(w, '}', outer);
    return true;
}

static bool write_suite(json_writer *w, const char *path, char *const *inputs) {
    bool top = write_open(w, '{', true), ok = true;
    write_count(w, "version", SUITE_FILE_VERSION);
    write_item(w, "settings");
    write_text(w, "{\"size\": [256, 256], \"spp\": 64}");
    write_item(w, "cases");
    bool outer = write_open(w, '[', true);
    case_names names = {0};
    for (; ok && *inputs; inputs++)
        ok = write_case(w, path, *inputs, &names);
    key_set_free(&names.taken);
    key_set_free(&names.stems);
    ARRAY_FREE(names.next_numbers);
    write_close(w, ']', outer);
    write_close(w, '}', top);
    write_text(w, "\n");
    return ok && (!w->failed || FAIL_IN(w->why, "%s: cannot write", path));
}

bool suite_init(const char *path, char *const *inputs, failure *why) {
    if (access(path, F_OK) == 0)
        return FAIL(why, STATUS_USAGE,
                    "%s exists, and will not be overwritten; name a new suite, as in "
                    "raysmith test new.json --init INPUT...",
                    path);
    if (!file_make_folders(path, why))
        return false;
    file_set one = {0};
    json_writer w = {file_set_open(&one, path, why), .first = true, .why = why};
    return file_set_finish(&one, w.stream && write_suite(&w, path, inputs), why);
}
