// What the functions of raysmith.h share. They convert arguments, and nothing more.
#pragma once

#include "render/api/arrays.h"
#include "render/labels/labels.h"
#include "scene/edit/history.h"

struct raysmith_scene {
    draft draft; // which keeps no steps
    depot depot;
    category_table categories; // with every category that an object has
};

// Ends a public call.
raysmith_status conclude(bool ok, const failure *why, raysmith_error *error);
raysmith_status conclude_or_cancel(bool ok, bool cancelled, const failure *why,
                                   raysmith_error *error);
// Ends one that edits `scene`, which may be NULL. After a failure the scene is as it was.
raysmith_status conclude_edit(raysmith_scene *scene, bool ok, const failure *why,
                              raysmith_error *error);

// Fails with STATUS_USAGE, and names the argument, if it is NULL.
#define GIVEN(argument, why) ((argument) != NULL || FAIL(why, STATUS_USAGE, #argument " is NULL"))

// Turns the handle of an object, a material or a mesh into an index, or fails with STATUS_USAGE.
bool find_object(const raysmith_scene *scene, raysmith_object object, uint32_t *index,
                 failure *why);
bool find_material(const raysmith_scene *scene, raysmith_material material, uint32_t *index,
                   failure *why);
bool find_mesh(const raysmith_scene *scene, raysmith_mesh mesh, uint32_t *index, failure *why);

bool read_options(const raysmith_option *options, scene_overrides *overrides, failure *why);
// Room on the host for `count` rows of the shape that those of `like` have. Free its `data`.
bool make_host_doubles(const caller_array *like, uint32_t count, caller_array *made, failure *why);
// The same, filled from `from`. Free `*numbers` even after a failure.
bool fetch_doubles(raysmith_scene *scene, const caller_array *from, uint32_t count, void *stream,
                   double **numbers, failure *why);

// Holds a record to the scene file's ranges. The message starts with `what`.
bool check_record(const char *what, const field *table, uint32_t variant, const void *record,
                  failure *why);

raysmith_camera camera_to_public(const camera *view);
bool camera_from_public(const raysmith_camera *given, camera *view, failure *why);
bool projection_of_lens(raysmith_lens lens, projection *kind, failure *why);
bool check_picture_size(uint32_t width, uint32_t height, failure *why);

static inline dvec3 d3_from_array(const double values[3]) {
    return d3(values[0], values[1], values[2]);
}

static inline vec3 v3_from_array(const float values[3]) {
    return v3(values[0], values[1], values[2]);
}

static inline void affine_to_matrix(affine transform, double matrix[4][4]) {
    const double rows[3][4] = AFFINE_ROWS(transform), last[4] = {0, 0, 0, 1};
    memcpy(mempcpy(matrix, rows, sizeof rows), last, sizeof last);
}

// Initialises an array of three.
#define XYZ(v)                                                                                     \
    { (v).x, (v).y, (v).z }
