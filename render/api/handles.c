#include "render/api/handles.h"

#include <stdio.h>

#include "scene/open/overrides.h"

static_assert((int)RAYSMITH_ERROR_USAGE == STATUS_USAGE &&
                  (int)RAYSMITH_ERROR_INPUT == STATUS_INPUT &&
                  (int)RAYSMITH_ERROR_DEVICE == STATUS_DEVICE &&
                  (int)RAYSMITH_ERROR_OUTPUT == STATUS_OUTPUT,
              "a failure's status is passed on as it is");

const char *raysmith_version(void) {
    return RAYSMITH_VERSION;
}

raysmith_status conclude(bool ok, const failure *why, raysmith_error *error) {
    if (ok)
        return RAYSMITH_OK;
    if (error) {
        error->status = (raysmith_status)why->status;
        snprintf(error->message, sizeof error->message, "%s", why->message);
    }
    return (raysmith_status)why->status;
}

raysmith_status conclude_or_cancel(bool ok, bool cancelled, const failure *why,
                                   raysmith_error *error) {
    if (ok && cancelled && error)
        *error = (raysmith_error){RAYSMITH_CANCELLED, "the render was cancelled"};
    return ok && cancelled ? RAYSMITH_CANCELLED : conclude(ok, why, error);
}

raysmith_status conclude_edit(raysmith_scene *scene, bool ok, const failure *why,
                              raysmith_error *error) {
    return conclude(scene && edit_finish(&scene->draft, ok), why, error);
}

bool read_options(const raysmith_option *options, scene_overrides *overrides, failure *why) {
    for (const raysmith_option *option = options; option && option->name; option++)
        if (!overrides_set_named(overrides, option->name, option->value ? option->value : "", why))
            return false;
    return true;
}

static bool find(const char *what, uint32_t (*lookup)(const scene *, uint32_t),
                 const raysmith_scene *scene, uint32_t id, uint32_t *index, failure *why) {
    return GIVEN(scene, why) &&
           ((*index = lookup(&scene->draft.scene, id)) != NO_INDEX ||
            FAIL(why, STATUS_USAGE, "the scene has no %s with id %u", what, id));
}

bool find_object(const raysmith_scene *scene, raysmith_object object, uint32_t *index,
                 failure *why) {
    return find("object", scene_find_object, scene, object.id, index, why);
}

bool find_material(const raysmith_scene *scene, raysmith_material material, uint32_t *index,
                   failure *why) {
    return find("material", scene_find_material, scene, material.id, index, why);
}

bool find_mesh(const raysmith_scene *scene, raysmith_mesh mesh, uint32_t *index, failure *why) {
    return find("mesh", scene_find_model, scene, mesh.id, index, why);
}

bool make_host_doubles(const caller_array *like, uint32_t count, caller_array *made, failure *why) {
    array_layout layout = dense_matrices(NUMBER_FLOAT64, like->layout.height, like->layout.width);
    *made = host_array(calloc((size_t)count + 1, layout_row_bytes(&layout)), layout);
    return made->data || FAIL_OUT_OF_MEMORY(why);
}

bool fetch_doubles(raysmith_scene *scene, const caller_array *from, uint32_t count, void *stream,
                   double **numbers, failure *why) {
    caller_array copy;
    bool ok = make_host_doubles(from, count, &copy, why);
    *numbers = copy.data;
    return ok && depot_copy(&scene->depot, &copy, from, count, stream, why);
}

bool check_record(const char *what, const field *table, uint32_t variant, const void *record,
                  failure *why) {
    failure cause;
    for (const field *row = table; row->key; row++)
        if (field_applies(row, variant) && !field_holds_counts(row) &&
            !field_check(row, field_get(row, record), &cause))
            return FAIL(why, STATUS_USAGE, "%s: %s %s", what, row->key, cause.message);
    return true;
}
