// A flat surface that faces +z, for tests of device/material/.
#pragma once

#define RAYSMITH_KERNELS
#include "device/material/material.h"
#include "scene/model.h"
#include "scene/util/array.h"
#include "tests/support/check.h"

#define assert_vec3_near(actual, expected, tolerance)                                              \
    assert_near(v3_length(v3_sub(actual, expected)), 0.0, tolerance)

// A cmocka group's set-up: makes every test's state a material_library with its albedo table.
static inline int library_setup(void **state) {
    static float table[ALBEDO_TABLE_SIZE];
    static material_library library = {.albedo_table = table};
    for (uint32_t i = 0; i < ALBEDO_TABLE_SIZE; i++)
        table[i] = albedo_table_entry(i);
    *state = &library;
    return 0;
}

// Seen from +z, an image lies on it upright: u grows with x, and v against y.
static inline hit_record flat_hit(void) {
    return (hit_record){.normal = {0, 0, 1},
                        .shading_normal = {0, 0, 1},
                        .front_face = true,
                        .uv = {{0.5f, 0.5f}, {0.5f, 0.5f}},
                        .color = {1, 1, 1, 1},
                        .dp_du = {1, 0, 0},
                        .dp_dv = {0, -1, 0}};
}

// As the kernels for extended materials make it.
static inline bsdf shaded(const material_library *library, const material *m, const hit_record *hit,
                          vec3 outgoing) {
    material flagged = material_for_kernels(*m);
    material_library holding = *library;
    holding.extended = &flagged;
    return bsdf_create_between(&holding, &flagged, hit, outgoing, m->ior, true);
}

static inline vec3 view_at(float cosine) {
    float sine = safe_sqrt(1.0f - square(cosine));
    return v3(0.6f * sine, 0.8f * sine, cosine);
}

static inline float random_unit(uint64_t *seed) {
    return minf((float)test_random(seed), 0x1.fffffep-1f);
}

static inline bsdf_sample_result random_sample(const bsdf *b, uint64_t *seed) {
    float u_lobe = random_unit(seed), u = random_unit(seed), v = random_unit(seed);
    return bsdf_sample(b, u_lobe, v2(u, v));
}
