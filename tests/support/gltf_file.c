#include "tests/support/gltf_file.h"

#include <stdio.h>

static json_t *child(json_t *parent, const char *step) {
    return json_is_array(parent) ? json_array_get(parent, strtoul(step, NULL, 10))
                                 : json_object_get(parent, step);
}

static void set_child(json_t *parent, const char *step, json_t *value) {
    if (!json_is_array(parent))
        json_object_set_new(parent, step, value);
    else if (child(parent, step))
        json_array_set_new(parent, strtoul(step, NULL, 10), value);
    else
        json_array_append_new(parent, value);
}

void test_gltf_set(test_gltf *g, const char *path, const char *format, ...) {
    char text[2048], steps[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    double_the_quotes(text);
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL), *parent = g->root;
    assert_non_null(value);

    snprintf(steps, sizeof steps, "%s", path);
    char *step = steps;
    for (char *slash; (slash = strchr(step, '/')); step = slash + 1) {
        *slash = '\0';
        if (!child(parent, step))
            set_child(parent, step, slash[1] == '0' ? json_array() : json_object());
        parent = child(parent, step);
    }
    set_child(parent, step, value);
}

int test_gltf_view(test_gltf *g, const void *data, size_t size) {
    assert_true(g->size + size + 3 <= sizeof g->bytes);
    test_gltf_set(g, "bufferViews/999", "{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", g->size,
                  size);
    memcpy(g->bytes + g->size, data, size);
    g->size += (size + 3) / 4 * 4;
    test_gltf_set(g, "buffers/0/byteLength", "%zu", g->size);
    return (int)json_array_size(child(g->root, "bufferViews")) - 1;
}

int test_gltf_accessor(test_gltf *g, const char *path, const char *type, gltf_component component,
                       int count, const void *data) {
    int width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : type[3] - '0';
    int size = component <= GLTF_UINT8 ? 1 : component <= GLTF_UINT16 ? 2 : 4;
    int view = test_gltf_view(g, data, (size_t)count * (size_t)(width * size));
    test_gltf_set(g, "accessors/999", "{'bufferView':%d,'type':'%s','componentType':%d,'count':%d}",
                  view, type, component, count);
    int index = (int)json_array_size(child(g->root, "accessors")) - 1;
    test_gltf_set(g, path, "%d", index);
    return index;
}

test_gltf test_gltf_quad(void) {
    test_gltf g = {.root = json_pack("{s[]s[]}", "accessors", "bufferViews")};
    test_gltf_set(&g, "asset/version", "'2.0'");
    test_gltf_set(&g, "scenes/0/nodes", "[0]");
    test_gltf_set(&g, "nodes/0/mesh", "0");
    test_gltf_accessor(&g, PRIMITIVE "attributes/POSITION", "VEC3", GLTF_FLOAT, 4,
                       (float[]){0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0});
    test_gltf_accessor(&g, PRIMITIVE "indices", "SCALAR", GLTF_UINT16, 6,
                       (uint16_t[]){0, 1, 2, 0, 2, 3});
    return g;
}

test_path test_gltf_write_text(test_gltf *g, const char *name, const char *prefix) {
    test_path path = scratch_text(name, prefix);
    FILE *file = fopen(path.text, "ab");
    assert_non_null(file);
    json_dumpf(g->root, file, JSON_INDENT(1));
    fclose(file);
    json_decref(g->root);
    return path;
}

test_path test_gltf_write_glb(test_gltf *g, const char *name) {
    char text[8192] = {0};
    size_t size = (json_dumpb(g->root, text, sizeof text, JSON_COMPACT) + 3) / 4 * 4;
    assert_true(size <= sizeof text);
    json_decref(g->root);
    test_path path = scratch_text(name, "glTF");
    FILE *file = fopen(path.text, "ab");
    assert_non_null(file);
    fwrite((uint32_t[]){2, (uint32_t)(28 + size + g->size), (uint32_t)size}, 4, 3, file);
    fputs("JSON", file);
    fwrite(text, 1, size, file);
    fwrite(&(uint32_t){(uint32_t)g->size}, 4, 1, file);
    fwrite("BIN", 1, 4, file);
    fwrite(g->bytes, 1, g->size, file);
    fclose(file);
    return path;
}

model test_gltf_load(test_gltf *g) {
    return load_model(test_gltf_write_glb(g, "model.glb").text);
}
