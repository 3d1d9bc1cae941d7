// Small glTF files for tests: start from a plain quad, and change what the test is about.
#pragma once

#include <jansson.h>

#include "scene/formats/gltf/accessor.h"
#include "tests/support/models.h"

#define PRIMITIVE "meshes/0/primitives/0/"

typedef struct test_gltf {
    json_t *root;
    uint8_t bytes[8192]; // buffers[0]
    size_t size;
} test_gltf;

// A unit square in the xy plane, facing +z. Its positions are accessor 0 and its indices
// accessor 1.
test_gltf test_gltf_quad(void);

// Sets "nodes/0/scale", say, to JSON written with single quotes. What is null counts as absent.
__attribute__((format(printf, 3, 4))) void test_gltf_set(test_gltf *g, const char *path,
                                                         const char *format, ...);
// These add to the buffer and return the new item's index. An accessor is also set at `path`.
int test_gltf_view(test_gltf *g, const void *data, size_t size);
int test_gltf_accessor(test_gltf *g, const char *path, const char *type, gltf_component component,
                       int count, const void *data);

// These consume `g`. Text is written with no buffer.
test_path test_gltf_write_glb(test_gltf *g, const char *name);
test_path test_gltf_write_text(test_gltf *g, const char *name, const char *prefix);
model test_gltf_load(test_gltf *g);
