// Pictures: into the caller's memory, and into files.
#include "render/api/handles.h"
#include "render/shot/shot.h"
#include "scene/util/parallel.h"
#include "scene/util/text.h"

static bool check_desc(const raysmith_render_desc *desc, failure *why) {
    return check_picture_size(desc->width, desc->height, why) &&
           (desc->samples <= MAX_SAMPLES ||
            FAIL(why, STATUS_USAGE, "samples must be at most %u, not %u", MAX_SAMPLES,
                 desc->samples)) &&
           (desc->seconds >= 0 || FAIL(why, STATUS_USAGE, "seconds is negative or not a number"));
}

static bool render_view(renderer *r, const raysmith_scene *given, const raysmith_render_desc *desc,
                        bool *cancelled, failure *why) {
    const scene *s = &given->draft.scene;
    camera view;
    render_settings settings = s->settings;
    settings.width = desc->width;
    settings.height = desc->height;
    settings.samples = desc->samples ? desc->samples : settings.samples;
    settings.denoise &= desc->linear || desc->display;
    render_goal goal = {settings.samples, desc->seconds, .progress = desc->progress,
                        .context = desc->context};
    caller_array into[CHANNEL_COUNT] = {
        [CHANNEL_linear].data = desc->linear, [CHANNEL_display].data = desc->display};
    picture_desc picture = {desc->camera ? &view : NULL, &settings,
                            .most_wave_paths = desc->seconds > 0.0 ? USUAL_WAVE_PATHS : 0,
                            .wants_flow = true};
    bool ok = check_desc(desc, why) &&
              (!desc->camera || camera_from_public(desc->camera, &view, why)) &&
              renderer_begin(r, s, &picture, why) &&
              renderer_set_categories(r, s, &given->categories, why) &&
              renderer_advance(r, &goal, why) && renderer_read(r, into, NULL, why);
    *cancelled = ok && renderer_get_stats(r).stopped_short;
    return ok;
}

raysmith_status raysmith_render(raysmith_renderer *renderer, const raysmith_scene *scene,
                                const raysmith_render_desc *desc, raysmith_error *error) {
    failure why;
    bool cancelled = false;
    bool ok = GIVEN(renderer, &why) && GIVEN(scene, &why) && GIVEN(desc, &why) &&
              render_view(renderer, scene, desc, &cancelled, &why);
    return conclude_or_cancel(ok, cancelled, &why, error);
}

static bool read_map(renderer *r, const char *name, void *values, size_t bytes, failure *why) {
    int map = word_index(map_names, name);
    sized_camera shown;
    if (map >= MAP_COUNT)
        return FAIL(why, STATUS_USAGE, "read one map at a time");
    if (map < 0)
        return fail_unknown_word(why, STATUS_USAGE, "map", name, map_names);
    if (!renderer_get_view(r, NULL, &shown, why))
        return false;
    size_t needed = (size_t)shown.width * shown.height * channel_pixel_bytes((channel)map);
    caller_array into[CHANNEL_COUNT] = {0};
    into[map].data = values;
    return bytes >= needed
               ? renderer_read(r, into, NULL, why)
               : FAIL(why, STATUS_USAGE, "\"%s\" takes %zu bytes, not %zu", name, needed, bytes);
}

raysmith_status raysmith_read_map(raysmith_renderer *renderer, const char *map, void *values,
                                  size_t bytes, raysmith_error *error) {
    failure why;
    bool ok = GIVEN(renderer, &why) && GIVEN(map, &why) && GIVEN(values, &why) &&
              read_map(renderer, map, values, bytes, &why);
    return conclude(ok, &why, error);
}

raysmith_status raysmith_write_picture(raysmith_renderer *renderer, const raysmith_scene *scene,
                                       const char *path, const char *maps, raysmith_error *error) {
    failure why;
    map_set wanted;
    shot taken = {0};
    thread_budget budget;
    parallel_limit(&budget, renderer ? renderer_get_stats(renderer).threads : 0);
    bool ok = GIVEN(renderer, &why) && GIVEN(scene, &why) && GIVEN(path, &why) &&
              map_set_parse(maps, &wanted, &why) &&
              shot_list_files(path, wanted, &taken.files, &why) &&
              shot_check_files(&taken.files, NULL, &scene->draft.scene, &why) &&
              shot_read(renderer, &scene->draft.scene, &scene->categories, &taken, &why) &&
              shot_write(&taken, &why);
    parallel_end_limit(&budget);
    shot_free(&taken);
    return conclude(ok, &why, error);
}
