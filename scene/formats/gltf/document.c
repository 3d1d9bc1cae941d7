#include "scene/formats/gltf/document.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>

#include "scene/expansion.h"
#include "scene/util/memory.h"
#include "scene/util/text.h"

static failure describe(gltf_value place, const char *format, va_list arguments) {
    failure described = {.status = STATUS_INPUT};
    vsnprintf(described.message, sizeof described.message, format, arguments);
    if (place.list)
        failure_prefix(&described, "%s[%u]", place.list, place.index);
    return described;
}

void gltf_fail(gltf_value place, const char *format, ...) {
    if (place.file->failed)
        return;
    place.file->failed = true;
    va_list arguments;
    va_start(arguments, format);
    *place.file->why = describe(place, format, arguments);
    va_end(arguments);
}

bool gltf_pass_on(gltf_value place, const failure *cause) {
    if (!place.file->failed) {
        gltf_fail(place, "%s", cause->message);
        place.file->why->kind = cause->kind;
    }
    return false;
}

void gltf_warn(gltf_value place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    failure described = describe(place, format, arguments);
    va_end(arguments);
    warn(&place.file->out->warnings, "%s: %s", place.file->path, described.message);
}

bool gltf_allocated(gltf *file, bool succeeded) {
    failure cause;
    return succeeded || FAIL_OUT_OF_MEMORY(&cause) || gltf_pass_on(gltf_root(file), &cause);
}

bool gltf_afford(gltf_value place, double bytes) {
    gltf *file = place.file;
    failure why;
    if (!check_expansion("the model", GEOMETRY_BASE_BYTES, (double)file->input_bytes,
                         file->made_bytes + bytes, &why))
        gltf_pass_on(place, &why);
    return !file->failed;
}

bool gltf_charge(gltf_value place, double bytes) {
    place.file->made_bytes += bytes;
    return gltf_afford(place, 0);
}

void *gltf_allocate(gltf_value place, size_t count, size_t item_size) {
    if (!gltf_charge(place, (double)count * (double)item_size))
        return NULL;
    void *block = allocate_buffer(count * item_size + 1);
    gltf_allocated(place.file, block);
    return block;
}

void *gltf_scratch(gltf *file, size_t count, size_t item_size) {
    if (!gltf_charge(gltf_root(file), (double)count * (double)item_size))
        return NULL;
    void *block = calloc(count + 1, item_size);
    if (gltf_allocated(file, block && ARRAY_PUSH(file->blocks, block)))
        return block;
    free(block);
    return NULL;
}

gltf_value gltf_root(gltf *file) {
    return (gltf_value){file, file->root, NULL, 0};
}

// Some exporters write null for what they leave out.
static json_t *member(gltf_value parent, const char *key) {
    json_t *json = json_object_get(parent.json, key);
    return json_is_null(json) ? NULL : json;
}

static gltf_value typed_member(gltf_value parent, const char *key, json_type type,
                               const char *type_name) {
    parent.json = member(parent, key);
    if (parent.json && json_typeof(parent.json) != type) {
        gltf_fail(parent, "\"%s\" must be %s", key, type_name);
        parent.json = NULL;
    }
    return parent;
}

gltf_value gltf_object(gltf_value parent, const char *key) {
    return typed_member(parent, key, JSON_OBJECT, "an object");
}

gltf_value gltf_array(gltf_value parent, const char *key) {
    return typed_member(parent, key, JSON_ARRAY, "an array");
}

gltf_value gltf_extension(gltf_value parent, const char *name) {
    return gltf_object(gltf_object(parent, "extensions"), name);
}

uint32_t gltf_count(gltf_value array) {
    return (uint32_t)json_array_size(array.json);
}

gltf_value gltf_element(gltf_value array, uint32_t index) {
    array.json = json_array_get(array.json, index);
    return array;
}

static gltf_value find_list(gltf *file, const char *list) {
    gltf_value root = gltf_root(file);
    if (strcmp(list, "lights") == 0)
        return gltf_array(gltf_extension(root, "KHR_lights_punctual"), list);
    if (strcmp(list, "variants") == 0)
        return gltf_array(gltf_extension(root, "KHR_materials_variants"), list);
    return gltf_array(root, list);
}

uint32_t gltf_list_count(gltf *file, const char *list) {
    return gltf_count(find_list(file, list));
}

gltf_value gltf_item(gltf *file, const char *list, uint32_t index) {
    gltf_value item = {file, json_array_get(find_list(file, list).json, index), list, index};
    if (!json_is_object(item.json)) {
        gltf_fail(item, "must be an object");
        item.json = NULL;
    }
    return item;
}

static bool is_whole_below(const json_t *json, double limit) {
    double value = json_number_value(json);
    return json_is_number(json) && value >= 0 && value < limit && value == floor(value);
}

gltf_value gltf_resolve(gltf_value reference, const char *list) {
    if (!reference.json)
        return reference;
    uint32_t count = gltf_list_count(reference.file, list);
    double index = json_number_value(reference.json);
    if (is_whole_below(reference.json, count))
        return gltf_item(reference.file, list, (uint32_t)index);
    if (json_is_number(reference.json))
        gltf_fail(reference, "refers to %s[%s], but the file has %u", list,
                  format_double(index).text, count);
    gltf_fail(reference, "a reference to one of the %s must be a number", list);
    reference.json = NULL;
    return reference;
}

gltf_value gltf_follow(gltf_value parent, const char *key, const char *list) {
    parent.json = member(parent, key);
    return gltf_resolve(parent, list);
}

bool gltf_require(gltf_value parent, const char *key) {
    return member(parent, key) || GLTF_FAIL(parent, "\"%s\" is missing", key);
}

bool gltf_flag(gltf_value parent, const char *key) {
    const json_t *json = member(parent, key);
    if (json && !json_is_boolean(json))
        gltf_fail(parent, "\"%s\" must be true or false", key);
    return json_is_true(json);
}

const char *gltf_text(gltf_value parent, const char *key, const char *fallback) {
    const json_t *json = typed_member(parent, key, JSON_STRING, "a string").json;
    return json ? json_string_value(json) : fallback;
}

const char *gltf_name(gltf_value parent) {
    const char *name = json_string_value(member(parent, "name"));
    return name && *name ? name : NULL;
}

char *gltf_copy_name(gltf_value parent) {
    const char *name = gltf_name(parent);
    if (!name)
        return NULL;
    size_t size = strlen(name) + 1;
    char *copy = gltf_allocate(parent, size, 1);
    return copy ? memcpy(copy, name, size) : NULL;
}

uint64_t gltf_size(gltf_value parent, const char *key, uint64_t fallback) {
    const json_t *json = member(parent, key);
    if (is_whole_below(json, 0x1p48))
        return (uint64_t)json_number_value(json);
    if (json)
        gltf_fail(parent, "\"%s\" must be a whole number from 0 to 2^48", key);
    return fallback;
}

static double to_number(gltf_value parent, const char *key, const json_t *json, double fallback) {
    if (json_is_number(json) && fabs(json_number_value(json)) <= FLT_MAX)
        return json_number_value(json);
    gltf_fail(parent, "\"%s\" holds something other than a finite number", key);
    return fallback;
}

double gltf_number(gltf_value parent, const char *key, double fallback) {
    const json_t *json = member(parent, key);
    return json ? to_number(parent, key, json, fallback) : fallback;
}

bool gltf_numbers(gltf_value parent, const char *key, uint32_t count, double *numbers) {
    gltf_value array = gltf_array(parent, key);
    if (!array.json)
        return false;
    if (gltf_count(array) < count)
        return GLTF_FAIL(parent, "\"%s\" must hold %u numbers", key, count);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = to_number(parent, key, json_array_get(array.json, i), numbers[i]);
    return true;
}

vec3 gltf_color(gltf_value parent, const char *key, float fallback) {
    double rgb[3] = {fallback, fallback, fallback};
    gltf_numbers(parent, key, 3, rgb);
    return v3_max(d3_to_float(d3(rgb[0], rgb[1], rgb[2])), v3_all(0.0f));
}
