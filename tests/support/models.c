#include "tests/support/models.h"

#include <string.h>

#include "scene/formats/read.h"
#include "scene/images/write.h"
#include "tests/support/model_promises.h"

model load_model(const char *path) {
    model loaded;
    failure why;
    assert_ok(model_read(path, &loaded, &why), why);
    const char *broken = model_broken_promise(&loaded);
    if (broken)
        fail_msg("%s: %s", path, broken);
    return loaded;
}

model load_model_text(const char *name, const char *text) {
    return load_model(scratch_text(name, text).text);
}

void assert_vec3(vec3 actual, float x, float y, float z) {
    assert_near(actual.x, x, 1e-5);
    assert_near(actual.y, y, 1e-5);
    assert_near(actual.z, z, 1e-5);
}

static void assert_same_vec3(vec3 actual, vec3 expected) {
    assert_vec3(actual, expected.x, expected.y, expected.z);
}

static size_t vertex_at(const mesh *geometry, size_t corner) {
    return geometry->triangle_count ? geometry->indices[corner] : corner;
}

static size_t corner_count(const mesh *geometry) {
    return geometry->triangle_count ? 3 * (size_t)geometry->triangle_count : geometry->vertex_count;
}

dvec3 part_corner(const model *loaded, uint32_t part, size_t corner) {
    const mesh *geometry = &loaded->meshes.items[loaded->parts.items[part].mesh];
    vec3 position = geometry->positions[vertex_at(geometry, corner)];
    return affine_point(loaded->parts.items[part].transform, d3_from_float(position));
}

double model_area(const model *loaded) {
    double area = 0;
    for (size_t i = 0; i < corner_count(&loaded->meshes.items[0]); i += 3) {
        dvec3 first = part_corner(loaded, 0, i);
        area += 0.5 * d3_length(d3_cross(d3_sub(part_corner(loaded, 0, i + 1), first),
                                         d3_sub(part_corner(loaded, 0, i + 2), first)));
    }
    return area;
}

static void assert_same_vertex(const mesh *a, size_t i, const mesh *b, size_t j) {
    assert_int_equal(!a->normals, !b->normals);
    assert_int_equal(!a->uvs[0], !b->uvs[0]);
    assert_int_equal(!a->colors, !b->colors);
    if (a->normals && b->normals)
        assert_same_vec3(a->normals[i], b->normals[j]);
    if (a->uvs[0] && b->uvs[0])
        assert_vec3(v3(a->uvs[0][i].x, a->uvs[0][i].y, 0), b->uvs[0][j].x, b->uvs[0][j].y, 0);
    if (a->colors && b->colors)
        assert_same_vec3(v4_xyz(a->colors[i]), v4_xyz(b->colors[j]));
}

// Asserts that the models draw the same triangles or points, part for part, with the same normals,
// UVs, colours and material values. How vertices are shared does not matter.
static void assert_same_model(const model *actual, const model *expected) {
    assert_int_equal(actual->parts.count, expected->parts.count);
    assert_int_equal(actual->images.count, expected->images.count);
    assert_int_equal(actual->textures.count, expected->textures.count);
    if (actual->textures.count)
        assert_memory_equal(actual->textures.items, expected->textures.items,
                            actual->textures.count * sizeof(texture));
    for (uint32_t part = 0; part < actual->parts.count; part++) {
        model_part ours = actual->parts.items[part], theirs = expected->parts.items[part];
        const mesh *a = &actual->meshes.items[ours.mesh], *b = &expected->meshes.items[theirs.mesh];
        assert_int_equal(a->triangle_count, b->triangle_count);
        assert_int_equal(corner_count(a), corner_count(b));
        for (size_t i = 0; i < corner_count(a); i++) {
            dvec3 offset = d3_sub(part_corner(actual, part, i), part_corner(expected, part, i));
            assert_near(d3_length(offset), 0, 1e-6);
            assert_same_vertex(a, vertex_at(a, i), b, vertex_at(b, i));
        }
        assert_memory_equal(&actual->materials.items[ours.material].values,
                            &expected->materials.items[theirs.material].values, sizeof(material));
    }
}

void assert_warned(const model *loaded, const char *warning) {
    for (uint32_t i = 0; warning && i < loaded->warnings.count; i++)
        if (strstr(loaded->warnings.items[i], warning))
            return;
    if (warning || loaded->warnings.count)
        fail_msg("expected the warning \"%s\", but the first is \"%s\"", warning ? warning : "",
                 loaded->warnings.count ? loaded->warnings.items[0] : "");
}

void assert_twin(test_path quirky, test_path clean, const char *warning) {
    model actual = load_model(quirky.text), expected = load_model(clean.text);
    assert_warned(&expected, NULL);
    assert_warned(&actual, warning);
    assert_same_model(&actual, &expected);
    model_free(&actual);
    model_free(&expected);
}

void assert_model_refused(const char *path, const char *cause) {
    model loaded;
    failure why;
    if (model_read(path, &loaded, &why))
        fail_msg("%s loaded, but should fail with \"%s\"", path, cause);
    assert_int_equal(why.status, STATUS_INPUT);
    assert_contains(why.message, path);
    assert_contains(why.message, cause);
    assert_null(loaded.meshes.items);
}

test_path scratch_png(const char *name, uint32_t left, uint32_t right) {
    uint8_t pixels[8];
    for (int i = 0; i < 8; i++)
        pixels[i] = (uint8_t)((i < 4 ? left : right) >> (24 - 8 * (i % 4)));
    image picture = {2, 1, PIXELS_RGBA8, .pixels = pixels};
    test_path path = scratch_path(name);
    failure why;
    assert_ok(image_write(path.text, &picture, &why), why);
    return path;
}

void assert_one_warning(const model *loaded, const char *text) {
    assert_int_equal(loaded->warnings.count, 1);
    assert_contains(loaded->warnings.items[0], text);
}

void assert_point(dvec3 point, double x, double y, double z) {
    assert_near(point.x, x, 1e-5);
    assert_near(point.y, y, 1e-5);
    assert_near(point.z, z, 1e-5);
}
