// A random mesh, written in each format and each of its variants, reads back corner for corner.
#include <stdio.h>

#include "tests/fuzz/mutate.h"
#include "tests/support/models.h"

enum {
    MOST = 200, // vertices, and triangles
    ROUNDS = 120
};

typedef struct sample {
    uint32_t vertex_count, corner_count, indices[3 * MOST];
    float positions[MOST][3];
} sample;

// `style` has random bits, for the choices that a format leaves open.
typedef void mesh_writer(FILE *file, const sample *s, size_t style);

static sample random_sample(uint64_t *seed) {
    sample s = {.vertex_count = 3 + (uint32_t)random_below(MOST - 3, seed)};
    s.corner_count = 3 + 3 * (uint32_t)random_below(MOST, seed);
    double size = pow(10, 40 * test_random(seed) - 20);
    for (uint32_t i = 0; i < s.vertex_count; i++)
        for (int axis = 0; axis < 3; axis++)
            s.positions[i][axis] = (float)(size * (test_random(seed) - 0.5));
    for (uint32_t i = 0; i < s.corner_count; i++)
        s.indices[i] = i < 3 ? i : (uint32_t)random_below(s.vertex_count, seed);
    return s;
}

static const char *line_end(size_t style) {
    return style & 1 ? "\r\n" : "\n";
}

// Seventeen digits spell a float exactly enough for any way of rounding them.
static void print_position(FILE *file, const char *keyword, const float *p, size_t style) {
    fprintf(file, style & 2 ? "%s%.17g %.17g %.17g%s" : "%s%+.16E\t%.16e  %.50f%s", keyword, p[0],
            p[1], p[2], line_end(style));
}

static void put_bytes(FILE *file, const void *value, size_t size, bool reversed) {
    for (size_t i = 0; i < size; i++)
        fputc(((const uint8_t *)value)[reversed ? size - 1 - i : i], file);
}

static void write_obj(FILE *file, const sample *s, size_t style) {
    for (uint32_t i = 0; i < s->vertex_count; i++)
        print_position(file, "v ", s->positions[i], style);
    fputs("vt 0 0\nvn 0 0 1\n", file);
    static const char *const attributes[] = {"", "/1", "//1", "/-1/-1"};
    int first = style & 4 ? 1 : -(int)s->vertex_count;
    for (uint32_t i = 0; i < s->corner_count; i++)
        fprintf(file, "%s %d%s%s", i % 3 ? "" : "f", first + (int)s->indices[i],
                attributes[style >> 3 & 3], i % 3 == 2 ? line_end(style) : "");
}

static void write_ply(FILE *file, const sample *s, size_t style) {
    bool text = style & 4, big = style & 8, doubles = style & 16, shorts = style & 32;
    const char *binary = big ? "binary_big_endian" : "binary_little_endian";
    fprintf(file, "ply\nformat %s 1.0\nelement vertex %u\n", text ? "ascii" : binary,
            s->vertex_count);
    for (int axis = 0; axis < 3; axis++)
        fprintf(file, "property %s %c\n", doubles ? "double" : "float32", 'x' + axis);
    fprintf(file, "element face %u\nproperty list uchar %s vertex_indices\nend_header\n",
            s->corner_count / 3, shorts ? "ushort" : "int");
    for (uint32_t i = 0; i < s->vertex_count; i++) {
        const float *p = s->positions[i];
        if (text)
            print_position(file, "", p, style);
        for (int axis = 0; !text && axis < 3; axis++)
            put_bytes(file, doubles ? (const void *)&(double){p[axis]} : &p[axis], doubles ? 8 : 4,
                      big);
    }
    for (const uint32_t *face = s->indices; face < s->indices + s->corner_count; face += 3) {
        if (text)
            fprintf(file, "3 %u %u %u%s", face[0], face[1], face[2], line_end(style));
        else
            fputc(3, file);
        for (int corner = 0; !text && corner < 3; corner++)
            put_bytes(file, &face[corner], shorts ? 2 : 4, big);
    }
}

static void write_text_stl(FILE *file, const sample *s, size_t style) {
    fputs("solid a\n", file);
    for (uint32_t i = 0; i < s->corner_count; i++) {
        fputs(i % 3 ? "" : "facet normal 0 0 0\nouter loop\n", file);
        print_position(file, "vertex ", s->positions[s->indices[i]], style);
        fputs(i % 3 == 2 ? "endloop\nendfacet\n" : "", file);
    }
    fputs("endsolid a\n", file);
}

static void write_binary_stl(FILE *file, const sample *s, size_t style) {
    static const char zeros[12];
    fprintf(file, "%-80s", style & 1 ? "solid a" : "a");
    put_bytes(file, &(uint32_t){s->corner_count / 3}, 4, false);
    for (uint32_t i = 0; i < s->corner_count; i++) {
        put_bytes(file, zeros, i % 3 ? 0 : 12, false);
        put_bytes(file, s->positions[s->indices[i]], 12, false);
        put_bytes(file, zeros, i % 3 == 2 ? 2 : 0, false);
    }
}

static void write_glb(FILE *file, const sample *s, size_t style) {
    enum {
        JSON_BYTES = 600
    };
    static const int index_types[] = {5121, 5123, 5125};
    uint32_t stride = style & 4 ? 16 : 12, index_size = 1u << style % 3;
    uint32_t split = stride * s->vertex_count, size = split + 4 * s->corner_count;
    char json[JSON_BYTES];
    snprintf(json, sizeof json,
             "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}],'accessors':["
             "{'bufferView':0,'componentType':5126,'type':'VEC3','count':%u},"
             "{'bufferView':1,'componentType':%d,'type':'SCALAR','count':%u}],'bufferViews':["
             "{'buffer':0,'byteLength':%u,'byteStride':%u},"
             "{'buffer':0,'byteOffset':%u,'byteLength':%u}],'buffers':[{'byteLength':%u}]}",
             s->vertex_count, index_types[style % 3], s->corner_count, split, stride, split,
             size - split, size);
    double_the_quotes(json);
    fputs("glTF", file);
    put_bytes(file, (uint32_t[]){2, 28 + JSON_BYTES + size, JSON_BYTES}, 12, false);
    fprintf(file, "JSON%-*s", JSON_BYTES, json);
    put_bytes(file, &size, 4, false);
    put_bytes(file, "BIN", 4, false);
    for (uint32_t i = 0; i < s->vertex_count; i++)
        put_bytes(file, s->positions[i], stride, false);
    for (uint32_t i = 0; i < s->corner_count; i++)
        put_bytes(file, &s->indices[i], index_size, false);
    fprintf(file, "%*s", (int)((4 - index_size) * s->corner_count), "");
}

static void random_meshes_come_back(void **state) {
    (void)state;
    static const struct {
        const char *name;
        mesh_writer *write;
    } formats[] = {{"a.obj", write_obj},
                   {"a.ply", write_ply},
                   {"text.stl", write_text_stl},
                   {"binary.stl", write_binary_stl},
                   {"a.glb", write_glb}};
    uint64_t seed = 1;
    for (size_t round = 0; round < ROUNDS * COUNT_OF(formats); round++) {
        sample s = random_sample(&seed);
        test_path path = scratch_path(formats[round % COUNT_OF(formats)].name);
        FILE *file = fopen(path.text, "wb");
        assert_non_null(file);
        formats[round % COUNT_OF(formats)].write(file, &s, random_below(192, &seed));
        assert_int_equal(fclose(file), 0);
        model loaded = load_model(path.text);
        assert_int_equal(loaded.meshes.items[0].triangle_count, s.corner_count / 3);
        for (uint32_t i = 0; i < s.corner_count; i++) {
            const float *p = s.positions[s.indices[i]];
            if (!d3_equal(part_corner(&loaded, 0, i), d3(p[0], p[1], p[2])))
                fail_msg("round %zu, %s: corner %u has moved", round, path.text, i);
        }
        model_free(&loaded);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_meshes_come_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
