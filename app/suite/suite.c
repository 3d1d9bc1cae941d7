#include "app/suite/suite.h"

#include <fnmatch.h>
#include <stdio.h>

#include "scene/images/write.h"
#include "scene/limits.h"
#include "scene/open/in_use.h"
#include "scene/open/open.h"
#include "scene/util/paths.h"

#define CANDIDATE_MARK ".candidate"

// Lays an object's settings and thresholds over those that `test` has.
static bool read_choices(const json_node *object, suite_case *test, failure *why) {
    static const char *const keys[] = {"mean", "region", "alpha", "flip", NULL};
    double *limits[] = {&test->limits.mean, &test->limits.region, &test->limits.alpha,
                        &test->limits.flip};
    json_node thresholds = json_member(object, "thresholds");
    if (!json_check_keys(thresholds, keys, why))
        return false;
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (!json_get_double(json_member(&thresholds, keys[i]), 0, 1, limits[i], why))
            return false;
    return overrides_read_json(&test->overrides, json_member(object, "settings"), why);
}

static bool read_reference(json_node node, suite_case *test, failure *why) {
    if (!json_require(node, why) || !json_get_path(node, &test->reference_path, why))
        return false;
    const char *path = test->reference_path;
    if (!image_file_pixels(path, &test->pixels, why))
        return json_blame(node, why);
    if (strstr(basename(path), CANDIDATE_MARK "."))
        return JSON_FAIL(node, why, "a run may overwrite a candidate, so none can be a reference");
    const char *extension = strrchr(path, '.');
    if (asprintf(&test->candidate_path, "%.*s" CANDIDATE_MARK "%s", (int)(extension - path), path,
                 extension) >= 0)
        return true;
    test->candidate_path = NULL;
    return FAIL_OUT_OF_MEMORY(why);
}

static bool read_case(json_node node, suite_case *test, failure *why) {
    static const char *const keys[] = {"name",     "scene",      "reference",
                                       "settings", "thresholds", NULL};
    json_node scene_node = json_member(&node, "scene");
    return json_check_keys(node, keys, why) && json_require(scene_node, why) &&
           json_get_path(scene_node, &test->scene_path, why) &&
           read_reference(json_member(&node, "reference"), test, why) &&
           read_choices(&node, test, why);
}

// `seen` is a JSON object, used as a set.
static bool claim(json_t *seen, const char *text, json_node node, failure *why) {
    if (json_object_get(seen, text))
        return JSON_FAIL(node, why, "an earlier case has this %s too", node.key);
    return json_object_set_new_nocheck(seen, text, json_null()) == 0 || FAIL_OUT_OF_MEMORY(why);
}

static bool claim_reference(json_t *seen, const char *path, json_node node, failure *why) {
    char real[PATH_MAX];
    return claim(seen, realpath(path, real) ? real : path_absolute(path).text, node, why);
}

static bool read_name(json_node entry, json_t *seen, const char **name, failure *why) {
    if (!json_is_object(entry.value))
        return JSON_FAIL(entry, why, "expected an object");
    json_node node = json_member(&entry, "name");
    if (!json_require(node, why) || !json_get_string(node, name, why))
        return false;
    return **name ? claim(seen, *name, node, why) : JSON_FAIL(node, why, "the name is empty");
}

static bool read_cases(json_node list, const suite_case *common, suite *loaded, failure *why) {
    size_t count = json_array_size(list.value);
    if (count == 0)
        return JSON_FAIL(list, why, "a suite needs at least one case");
    if (count > MAX_SUITE_CASES)
        return JSON_FAIL(list, why, "%zu cases are past the limit of %d", count, MAX_SUITE_CASES);
    loaded->cases = calloc(count, sizeof *loaded->cases);
    json_t *names = json_object(), *references = json_object();
    bool ok = (loaded->cases && names && references) || FAIL_OUT_OF_MEMORY(why);
    for (size_t i = 0; ok && i < count; i++) {
        json_node entry = json_element(&list, i);
        suite_case *test = &loaded->cases[loaded->case_count++];
        *test = *common;
        ok = read_name(entry, names, &test->name, why);
        if (ok && read_case(entry, test, &test->mistake))
            ok = claim_reference(references, test->reference_path, json_member(&entry, "reference"),
                                 why);
    }
    json_decref(names);
    json_decref(references);
    return ok;
}

bool suite_read(const char *path, suite *loaded, failure *why) {
    static const char *const keys[] = {"version",    "defaults", "settings",
                                       "thresholds", "cases",    NULL};
    *loaded = (suite){0};
    if (!json_document_read(path, &loaded->document, why))
        return false;
    json_node root = json_root(&loaded->document), cases = json_member(&root, "cases");
    suite_case common = {.overrides.defaults = &loaded->defaults.settings,
                         .limits = compare_default_limits()};
    return json_check_version(root, SUITE_FILE_VERSION, why) && json_check_keys(root, keys, why) &&
           suite_defaults_read(root, &loaded->defaults, why) && read_choices(&root, &common, why) &&
           json_require(cases, why) && json_check_array(cases, why) &&
           read_cases(cases, &common, loaded, why);
}

void suite_free(suite *loaded) {
    for (size_t i = 0; i < loaded->case_count; i++) {
        free(loaded->cases[i].scene_path);
        free(loaded->cases[i].reference_path);
        free(loaded->cases[i].candidate_path);
    }
    free(loaded->cases);
    json_document_free(&loaded->document);
    *loaded = (suite){0};
}

bool suite_case_matches(const suite_case *test, const char *filter) {
    return !filter || strstr(test->name, filter) || fnmatch(filter, test->name, 0) == 0;
}

// A scene that cannot be opened breaks its case, in its turn.
static bool check_case_spared(const suite_case *test, const key_set *references, failure *why) {
    scene s;
    if (!scene_open(test->scene_path, &test->overrides, &s, why))
        return why->kind != FAILURE_NO_MEMORY;
    bool ok = check_scene_spared(&s, references, why);
    scene_free(&s);
    return ok;
}

bool suite_check_spared(const suite *loaded, const char *filter, failure *why) {
    const suite_case *end = loaded->cases + loaded->case_count;
    key_set references = {0};
    bool ok = true;
    for (const suite_case *test = loaded->cases; ok && test < end; test++)
        if (!test->mistake.status && suite_case_matches(test, filter) &&
            file_size(test->reference_path) > 0)
            ok = key_set_add(&references, key_of_file(test->reference_path)) != NO_INDEX ||
                 FAIL_OUT_OF_MEMORY(why);
    for (const suite_case *test = loaded->cases; ok && references.keys.count && test < end; test++)
        ok = test->mistake.status || check_case_spared(test, &references, why);
    key_set_free(&references);
    return ok;
}
