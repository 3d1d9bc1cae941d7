// Many views, into the caller's arrays.
#include "render/views.h"
#include "render/api/batch.h"
#include "scene/open/overrides.h"
#include "scene/space/distortion.h"

enum {
    OF_PIXELS,
    OF_OBJECTS
};

#define MAP(name, channel, ...)                                                                    \
    { {name, .numbers = __VA_ARGS__}, channel, OF_PIXELS }
#define FACT(name, ...)                                                                            \
    { {#name, .numbers = __VA_ARGS__}, CHANNEL_COUNT + FACT_##name, OF_OBJECTS }

static const output_rule outputs[] = {
    MAP("rgba", CHANNEL_linear, FLOATS, .width = 4),
    MAP("display", CHANNEL_display, BYTES, .width = 4),
    MAP("depth", CHANNEL_depth, FLOATS),
    MAP("distance", CHANNEL_distance, FLOATS),
    MAP("normal", CHANNEL_normal, FLOATS, .width = 3),
    MAP("albedo", CHANNEL_albedo, FLOATS, .width = 3),
    MAP("position", CHANNEL_position, FLOATS, .width = 3),
    MAP("id", CHANNEL_id, IDS),
    MAP("instance", CHANNEL_instance, IDS),
    MAP("category", CHANNEL_category, IDS),
    MAP("camera_normal", CHANNEL_camera_normal, FLOATS, .width = 3),
    MAP("uv", CHANNEL_uv, FLOATS, .width = 2),
    MAP("flow", CHANNEL_flow, FLOATS, .width = 2),
    MAP("triangle", CHANNEL_triangle, IDS),
    MAP("barycentric", CHANNEL_barycentric, FLOATS, .width = 3),
    FACT(visible_pixels, IDS),
    FACT(whole_pixels, IDS),
    FACT(visible_box, IDS, .width = 4),
    FACT(whole_box, IDS, .width = 4),
    FACT(visible_share, FLOATS),
    FACT(object_to_world, FLOATS, .width = 4, .height = 4),
    FACT(object_to_camera, FLOATS, .width = 4, .height = 4),
    {.place = 0}};

static bool take_settings(const scene *s, const raysmith_views_desc *given,
                          render_settings *settings, failure *why) {
    scene_overrides overrides = {0};
    if (!read_options(given->options, &overrides, why) ||
        !check_picture_size(given->width, given->height, why))
        return false;
    for (setting_key key = 0; key < SETTING_COUNT; key++) {
        setting_effect effect = setting_rows[key].effect;
        if (overrides.settings.given[key] && effect != EFFECT_FINISH && effect != EFFECT_FILM)
            return FAIL(why, STATUS_USAGE, "\"%s\" is an option of the scene, not of one call",
                        setting_names[key]);
    }
    scene borrowed = *s;
    overrides_apply_to_view(&overrides, &borrowed);
    *settings = borrowed.settings;
    settings->width = given->width;
    settings->height = given->height;
    return true;
}

static bool take_lens(const raysmith_views_desc *given, raysmith_lens lens,
                      const raysmith_array *coefficients, camera_arrays *cameras, failure *why) {
    if (!projection_of_lens(lens, &cameras->projection, why))
        return false;
    if (!given->camera_to_world && (coefficients || lens != RAYSMITH_LENS_PERSPECTIVE))
        return FAIL(why, STATUS_USAGE, "a lens needs camera_to_world");
    if (!given->camera_to_world && given->next_camera_to_world)
        return FAIL(why, STATUS_USAGE, "next_camera_to_world needs camera_to_world");
    if (!given->K != !given->camera_to_world && lens != RAYSMITH_LENS_EQUIRECTANGULAR)
        return FAIL(why, STATUS_USAGE, "give both K and camera_to_world, or neither");
    size_t count = coefficients ? (size_t)array_last_length(coefficients) : 0;
    cameras->coefficient_count = (uint32_t)count;
    return !coefficients ||
           check_coefficient_count(cameras->projection, count, STATUS_USAGE, why) ||
           FAIL_IN(why, "distortion");
}

// The first output about objects says how many rows they all have for each view.
static int64_t count_objects(const raysmith_batch *batch, uint32_t view_axes) {
    for (const raysmith_output *given = batch->outputs; given && given->name; given++)
        for (const output_rule *known = outputs; known->rule.name; known++)
            if (known->kind_of_rows == OF_OBJECTS && strcmp(known->rule.name, given->name) == 0 &&
                given->array && given->array->shape && given->array->rank > (int32_t)view_axes)
                return given->array->shape[view_axes];
    return 0;
}

static bool take_outputs(const raysmith_views_desc *given, array_shape views, views_desc *desc,
                         failure *why) {
    int64_t object_count = count_objects(&given->batch, views.rank);
    array_shape rows[] = {[OF_PIXELS] = views, [OF_OBJECTS] = views};
    rows[OF_PIXELS].lengths[rows[OF_PIXELS].rank++] = given->height;
    rows[OF_PIXELS].lengths[rows[OF_PIXELS].rank++] = given->width;
    rows[OF_OBJECTS].lengths[rows[OF_OBJECTS].rank++] = object_count;
    caller_array taken[CHANNEL_COUNT + FACT_COUNT] = {0};
    if (!batch_take_outputs(&given->batch, outputs, rows, taken, why))
        return false;
    memcpy(desc->into, taken, sizeof desc->into);
    memcpy(desc->objects.facts, taken + CHANNEL_COUNT, sizeof desc->objects.facts);
    desc->objects.object_count = (uint32_t)object_count;
    return true;
}

static bool take_views(const raysmith_scene *scene, const raysmith_views_desc *given,
                       const raysmith_array *coefficients, views_desc *desc, failure *why) {
    array_rule intrinsics = {"K", .width = 3, .height = 3};
    array_rule poses = pose_rule(given->camera_to_world, "camera_to_world");
    array_rule next_poses = pose_rule(given->next_camera_to_world, "next_camera_to_world");
    camera_arrays *cameras = &desc->batch.cameras;
    array_rule lenses = {"distortion", .width = cameras->coefficient_count};
    array_shape rows = {0};
    if (!array_join_shape(given->camera_to_world, poses, &rows, why) ||
        !array_join_shape(given->K, intrinsics, &rows, why) ||
        !array_join_shape(coefficients, lenses, &rows, why) ||
        !batch_take_worlds(scene, &given->batch, "the cameras", &rows, &desc->batch.worlds, why) ||
        !shape_count_rows("the cameras", rows, &desc->batch.view_count, why) ||
        !array_take_input(given->K, intrinsics, rows, &cameras->intrinsics, why) ||
        !array_take_input(given->next_camera_to_world, next_poses, rows, &cameras->next_poses,
                          why) ||
        !array_take_input(coefficients, lenses, rows, &cameras->distortion, why) ||
        !array_take_input(given->camera_to_world, poses, rows, &cameras->poses, why))
        return false;
    if (rows.rank + 2 > MOST_ROW_AXES)
        return FAIL(why, STATUS_USAGE, "the cameras must be counted by at most %d axes, not %u",
                    MOST_ROW_AXES - 2, rows.rank);
    return take_outputs(given, rows, desc, why);
}

raysmith_status raysmith_render_views(raysmith_renderer *renderer, const raysmith_scene *scene,
                                      const raysmith_views_desc *desc, raysmith_error *error) {
    return raysmith_render_lens_views(renderer, scene, desc, RAYSMITH_LENS_PERSPECTIVE, NULL,
                                      error);
}

raysmith_status raysmith_render_lens_views(raysmith_renderer *renderer, const raysmith_scene *scene,
                                           const raysmith_views_desc *desc, raysmith_lens lens,
                                           const raysmith_array *distortion,
                                           raysmith_error *error) {
    failure why;
    if (!GIVEN(renderer, &why) || !GIVEN(scene, &why) || !GIVEN(desc, &why))
        return conclude(false, &why, error);
    views_desc taken = {.categories = &scene->categories,
                        .stream = desc->batch.stream,
                        .progress = desc->batch.progress,
                        .context = desc->batch.context};
    bool cancelled = false;
    bool ok = take_settings(&scene->draft.scene, desc, &taken.settings, &why) &&
              take_lens(desc, lens, distortion, &taken.batch.cameras, &why) &&
              take_views(scene, desc, distortion, &taken, &why) &&
              renderer_render_views(renderer, &scene->draft.scene, &taken, &cancelled, &why);
    free((void *)taken.batch.worlds.objects);
    return conclude_or_cancel(ok, cancelled, &why, error);
}
