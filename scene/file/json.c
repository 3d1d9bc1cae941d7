#include "scene/file/json.h"

#include <stdio.h>

#include "scene/file/json_scan.h"
#include "scene/limits.h"
#include "scene/util/paths.h"
#include "scene/util/text.h"

json_node json_member(const json_node *object, const char *key) {
    return (json_node){object->document, object, key, 0, json_object_get(object->value, key), NULL};
}

json_node json_element(const json_node *array, size_t index) {
    return (json_node){
        array->document, array, NULL, index, json_array_get(array->value, index), NULL};
}

// Where the node's value starts or, failing that, its nearest ancestor's.
static const char *find_text(const json_node *node) {
    if (node->text || !node->parent)
        return node->text;
    const char *parent = find_text(node->parent);
    const char *own =
        node->key ? json_find_member(parent, node->key) : json_find_element(parent, node->index);
    return own ? own : parent;
}

// A path too long for the buffer loses its start, which says the least.
static void spell_key_path(const json_node *node, char *path, size_t size) {
    path[0] = '\0';
    for (; node->parent; node = node->parent) {
        char step[80];
        if (node->key)
            snprintf(step, sizeof step, "%s%s", node->parent->parent ? "." : "", node->key);
        else
            snprintf(step, sizeof step, "[%zu]", node->index);
        size_t step_length = strlen(step), path_size = strlen(path) + 1;
        if (step_length + path_size > size)
            break;
        memmove(path + step_length, path, path_size);
        memcpy(path, step, step_length);
    }
}

void json_blame_onwards(json_node node, json_bookmark *last, failure *why) {
    char path[200];
    spell_key_path(&node, path, sizeof path);
    if (path[0])
        failure_prefix(why, "%s", path);
    const char *start = node.document->contents.bytes, *place = find_text(&node);
    size_t line = last->lines_before + json_line_of(start + last->offset, place);
    *last = (json_bookmark){(size_t)(place - start), line - 1};
    failure_prefix(why, "%s: line %zu", node.document->path, line);
    why->status = STATUS_INPUT;
}

bool json_blame(json_node node, failure *why) {
    json_blame_onwards(node, &(json_bookmark){0}, why);
    return false;
}

bool json_fail_type(json_node node, const char *expected, failure *why) {
    if (json_is_string(node.value))
        return JSON_FAIL(node, why, "expected %s, not the string \"%.60s\"", expected,
                         json_string_value(node.value));
    if (json_is_array(node.value))
        return JSON_FAIL(node, why, "expected %s, not an array of %zu", expected,
                         json_array_size(node.value));
    const char *found = json_is_object(node.value)   ? "an object"
                        : json_is_number(node.value) ? "a number"
                        : json_is_null(node.value)   ? "null"
                        : json_is_true(node.value)   ? "true"
                                                     : "false";
    return JSON_FAIL(node, why, "expected %s, not %s", expected, found);
}

bool json_require(json_node node, failure *why) {
    if (node.value)
        return true;
    suggestion guess = {.typed = node.key};
    const char *key;
    json_t *value;
    json_object_foreach (node.parent->value, key, value)
        suggestion_consider(&guess, key);
    if (guess.best)
        return JSON_FAIL(*node.parent, why, "\"%s\" is missing; is \"%s\" meant to be it?",
                         node.key, guess.best);
    return JSON_FAIL(*node.parent, why, "\"%s\" is missing", node.key);
}

bool json_check_object(json_node node, failure *why) {
    return !node.value || json_is_object(node.value) || json_fail_type(node, "an object", why);
}

bool json_check_array(json_node node, failure *why) {
    return !node.value || json_is_array(node.value) || json_fail_type(node, "an array", why);
}

bool json_check_keys(json_node node, const char *const *keys, failure *why) {
    const char *key;
    json_t *value;
    json_object_foreach (node.value, key, value) {
        if (word_index(keys, key) >= 0 || (!node.parent && strcmp(key, "$schema") == 0))
            continue;
        fail_unknown_word(why, STATUS_INPUT, "key", key, keys);
        // The line is the key's, and the path its object's.
        json_node member = json_member(&node, key);
        node.text = find_text(&member);
        return json_blame(node, why);
    }
    return json_check_object(node, why);
}

bool json_check_version(json_node root, uint32_t newest, failure *why) {
    json_node node = json_member(&root, "version");
    uint32_t version = 0;
    if (!json_check_object(root, why) || !json_get_count(node, 1, UINT32_MAX, &version, why))
        return false;
    if (!node.value)
        return JSON_FAIL(root, why, "\"version\" is missing; add \"version\": %u", newest);
    return version <= newest ||
           JSON_FAIL(node, why, "this raysmith reads up to version %u; %u needs a newer one",
                     newest, version);
}

bool json_check_pixels(json_node node, uint32_t width, uint32_t height, failure *why) {
    return (uint64_t)width * height <= MAX_IMAGE_PIXELS ||
           JSON_FAIL(node, why, "a picture of %ux%u is past the limit of %d pixels", width, height,
                     MAX_IMAGE_PIXELS);
}

bool json_get_bool(json_node node, bool *value, failure *why) {
    if (json_is_boolean(node.value))
        *value = json_is_true(node.value);
    else if (node.value)
        return json_fail_type(node, "true or false", why);
    return true;
}

bool json_get_double(json_node node, double min, double max, double *value, failure *why) {
    if (!json_is_number(node.value))
        return !node.value || json_fail_type(node, "a number", why);
    *value = json_number_value(node.value);
    return check_range(*value, min, max, why) || json_blame(node, why);
}

bool json_get_count(json_node node, uint32_t min, uint32_t max, uint32_t *value, failure *why) {
    if (!json_is_number(node.value))
        return !node.value || json_fail_type(node, "a whole number", why);
    if (!check_count(json_number_value(node.value), min, max, why))
        return json_blame(node, why);
    *value = (uint32_t)json_number_value(node.value);
    return true;
}

bool json_get_doubles(json_node node, double min, double max, double *values, size_t count,
                      failure *why) {
    if (node.value && json_array_size(node.value) != count)
        return json_fail_type(node,
                              count == 2   ? "two numbers in [ ]"
                              : count == 3 ? "three numbers in [ ]"
                                           : "four numbers in [ ]",
                              why);
    for (size_t i = 0; i < count; i++)
        if (!json_get_double(json_element(&node, i), min, max, &values[i], why))
            return false;
    return true;
}

bool json_get_string(json_node node, const char **value, failure *why) {
    if (!json_is_string(node.value))
        return !node.value || json_fail_type(node, "a string", why);
    *value = json_string_value(node.value);
    return true;
}

bool json_get_choice(json_node node, const char *const *words, uint32_t *value, failure *why) {
    const char *word = NULL;
    if (!json_get_string(node, &word, why))
        return false;
    int index = word ? word_index(words, word) : 0;
    if (index < 0)
        return fail_unknown_word(why, STATUS_INPUT, "value", word, words) || json_blame(node, why);
    if (word)
        *value = (uint32_t)index;
    return true;
}

bool json_get_path(json_node node, char **path, failure *why) {
    const char *name = NULL;
    if (!json_get_string(node, &name, why))
        return false;
    if (!name)
        return true;
    if (!name[0])
        return JSON_FAIL(node, why, "the file's name is empty");
    *path = strdup(path_beside(node.document->path, name).text);
    return *path || FAIL_OUT_OF_MEMORY(why);
}
