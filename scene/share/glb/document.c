#include "scene/share/glb/document.h"

#include <endian.h>
#include <stdarg.h>

#include "scene/formats/gltf/extras.h"
#include "scene/util/encoding.h"

enum {
    HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8
};

// Leaves room for the padding and the headers.
#define MOST_GLB_BYTES (UINT32_MAX - 64)
#define TOO_LARGE "a GLB holds at most 4 GiB"

glb glb_begin(const scene *s, warning_list *warnings, failure *why) {
    glb g = {s, warnings, why, .known = json_object()};
    g.root = json_pack("{s{ssss} si s[{}]}", "asset", "version", "2.0", "generator", "raysmith",
                       "scene", 0, "scenes");
    glb_allocated(&g, g.root && g.known);
    return g;
}

void glb_free(glb *g) {
    json_decref(g->root);
    json_decref(g->known);
    ARRAY_FREE(g->buffer);
    ARRAY_FREE(g->cameras);
    ARRAY_FREE(g->movers);
}

bool glb_allocated(glb *g, bool succeeded) {
    if (!succeeded && !g->failed)
        g->failed = !FAIL_OUT_OF_MEMORY(g->why);
    return succeeded;
}

void *glb_allocate(glb *g, size_t count, size_t item_size) {
    void *block = g->failed ? NULL : calloc(count + 1, item_size);
    glb_allocated(g, block);
    return block;
}

void glb_set(glb *g, json_t *object, const char *key, json_t *value) {
    glb_allocated(g, json_object_set_new(object, key, value) == 0);
}

json_t *glb_object(glb *g, json_t *parent, const char *key) {
    if (!json_object_get(parent, key))
        glb_set(g, parent, key, json_object());
    return json_object_get(parent, key);
}

json_t *glb_extension(glb *g, json_t *parent, const char *name) {
    glb_key key = glb_key_of("extension %s", name);
    if (glb_recall(g, key) == NO_INDEX)
        glb_remember(g, key, glb_append(g, g->root, "extensionsUsed", json_string(name)));
    return glb_object(g, glb_object(g, parent, "extensions"), name);
}

json_t *glb_own_extras(glb *g, json_t *parent) {
    return glb_object(g, glb_object(g, parent, "extras"), GLTF_OWN_EXTRAS);
}

uint32_t glb_append(glb *g, json_t *parent, const char *key, json_t *item) {
    if (!json_object_get(parent, key))
        glb_set(g, parent, key, json_array());
    json_t *list = json_object_get(parent, key);
    uint32_t index = (uint32_t)json_array_size(list);
    glb_allocated(g, json_array_append_new(list, item) == 0);
    return index;
}

// NULL when out of memory, where json_dumps would go on without a key.
static char *spell(const json_t *value) {
    size_t size = json_dumpb(value, NULL, 0, JSON_COMPACT);
    char *text = size ? calloc(size + 1, 1) : NULL;
    if (text && json_dumpb(value, text, size, JSON_COMPACT) == size)
        return text;
    free(text);
    return NULL;
}

uint32_t glb_append_unique(glb *g, json_t *parent, const char *list, json_t *item) {
    char *text = spell(item);
    json_t *seen = glb_object(g, g->known, list);
    if (glb_allocated(g, text) && !json_object_get(seen, text))
        glb_set(g, seen, text, json_integer(glb_append(g, parent, list, json_incref(item))));
    uint32_t index = (uint32_t)json_integer_value(json_object_get(seen, text));
    free(text);
    json_decref(item);
    return index;
}

void glb_set_text(glb *g, json_t *object, const char *key, const char *text) {
    if (!text || !*text)
        return;
    char *valid = utf8_copy(text, STRAY_AS_LATIN1);
    glb_set(g, object, key, json_string(valid));
    free(valid);
}

json_t *json_of_doubles(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(list, json_real(numbers[i] + 0.0)) != 0) { // the sum clears -0
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *json_of_vec3(vec3 v) {
    return json_of_doubles((double[]){v.x, v.y, v.z}, 3);
}

glb_key glb_key_of(const char *format, ...) {
    glb_key key;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key.text, sizeof key.text, format, arguments);
    va_end(arguments);
    return key;
}

uint32_t glb_recall(const glb *g, glb_key key) {
    const json_t *index = json_object_get(g->known, key.text);
    return index ? (uint32_t)json_integer_value(index) : NO_INDEX;
}

uint32_t glb_remember(glb *g, glb_key key, uint32_t index) {
    glb_set(g, g->known, key.text, json_integer(index));
    return index;
}

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

uint32_t glb_add_view(glb *g, const void *bytes, size_t size, view_target target) {
    size_t start = g->buffer.count, end = start + padded(size);
    if (!g->failed && end > MOST_GLB_BYTES)
        g->failed = !FAIL(g->why, STATUS_OUTPUT, TOO_LARGE);
    if (g->failed || !glb_allocated(g, ARRAY_RESERVE(g->buffer, end)))
        return 0;
    memset(mempcpy(g->buffer.items + start, bytes, size), 0, padded(size) - size);
    g->buffer.count = (uint32_t)end;
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)start,
                             "byteLength", (json_int_t)size);
    if (target)
        glb_set(g, view, "target", json_integer(target));
    return glb_append(g, g->root, "bufferViews", view);
}

static void set_bounds(glb *g, json_t *accessor, glb_array array) {
    const float *numbers = array.items;
    double least[4] = {0}, most[4] = {0};
    for (size_t i = 0; i < array.count * array.width; i++) {
        size_t axis = i % array.width;
        least[axis] = i == axis || numbers[i] < least[axis] ? numbers[i] : least[axis];
        most[axis] = i == axis || numbers[i] > most[axis] ? numbers[i] : most[axis];
    }
    glb_set(g, accessor, "min", json_of_doubles(least, array.width));
    glb_set(g, accessor, "max", json_of_doubles(most, array.width));
}

static uint32_t add_accessor(glb *g, glb_array array, size_t size) {
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    json_t *accessor = json_pack(
        "{sI si sI ss}", "bufferView", (json_int_t)glb_add_view(g, array.items, size, array.target),
        "componentType", array.component ? (int)array.component : GLTF_FLOAT, "count",
        (json_int_t)array.count, "type", types[array.width]);
    if (array.needs_bounds)
        set_bounds(g, accessor, array);
    return glb_append(g, g->root, "accessors", accessor);
}

// A hash only finds the one accessor that is worth comparing.
static bool accessor_holds(const glb *g, uint32_t index, const void *bytes, size_t size) {
    const json_t *accessor = json_array_get(json_object_get(g->root, "accessors"), index);
    const json_t *view =
        json_array_get(json_object_get(g->root, "bufferViews"),
                       (size_t)json_integer_value(json_object_get(accessor, "bufferView")));
    return accessor &&
           memcmp(g->buffer.items + json_integer_value(json_object_get(view, "byteOffset")), bytes,
                  size) == 0;
}

json_t *glb_add_array(glb *g, glb_array array) {
    if (g->failed)
        return NULL;
    size_t size = array.count * array.width * (array.component == GLTF_UINT16 ? 2 : 4);
    set_key hash = key_of_name((span){array.items, (const char *)array.items + size});
    glb_key key = glb_key_of("array %x %x %x %zu %u %d %d %d", hash.a, hash.b, hash.c, array.count,
                             array.width, array.target, array.component, array.needs_bounds);
    uint32_t index = glb_recall(g, key);
    if (!accessor_holds(g, index, array.items, size))
        index = glb_remember(g, key, add_accessor(g, array, size));
    return json_integer(index);
}

static void put_number(FILE *stream, size_t number) {
    uint32_t little = htole32((uint32_t)number);
    fwrite(&little, sizeof little, 1, stream);
}

static void put_chunk(FILE *stream, const char type[4], const void *bytes, size_t size) {
    put_number(stream, padded(size));
    fwrite(type, 4, 1, stream);
    fwrite(bytes, 1, size, stream);
    fwrite("   ", 1, padded(size) - size, stream);
}

static bool write_chunks(const glb *g, const char *text, const char *path, failure *why) {
    size_t total = HEADER_BYTES + CHUNK_HEADER_BYTES + padded(strlen(text)) +
                   (g->buffer.count ? CHUNK_HEADER_BYTES + (size_t)g->buffer.count : 0);
    if (total > MOST_GLB_BYTES)
        return FAIL(why, STATUS_OUTPUT, "%s: cannot write: " TOO_LARGE, path);
    file_set one = {0};
    FILE *stream = file_set_open(&one, path, why);
    if (stream) {
        fputs("glTF", stream);
        put_number(stream, 2);
        put_number(stream, total);
        put_chunk(stream, "JSON", text, strlen(text));
        if (g->buffer.count)
            put_chunk(stream, "BIN", g->buffer.items, g->buffer.count);
    }
    return file_set_finish(&one, stream, why);
}

bool glb_write(glb *g, const char *path, failure *why) {
    if (g->buffer.count)
        glb_append(g, g->root, "buffers",
                   json_pack("{sI}", "byteLength", (json_int_t)g->buffer.count));
    char *text = g->failed ? NULL : spell(g->root);
    bool ok = text ? write_chunks(g, text, path, why) : FAIL_OUT_OF_MEMORY(why);
    free(text);
    return ok;
}
