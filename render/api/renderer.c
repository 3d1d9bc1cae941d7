// A public renderer: its life, and casting rays.
#include "render/api/handles.h"
#include "render/query/records.h"

raysmith_status raysmith_renderer_create(const raysmith_renderer_desc *desc,
                                         raysmith_renderer **renderer, raysmith_error *error) {
    failure why;
    if (renderer)
        *renderer = NULL;
    bool ok = GIVEN(renderer, &why) &&
              renderer_create(desc ? desc : &(raysmith_renderer_desc){0}, renderer, &why);
    return conclude(ok, &why, error);
}

void raysmith_renderer_destroy(raysmith_renderer *renderer) {
    renderer_destroy(renderer);
}

raysmith_renderer_info raysmith_renderer_describe(const raysmith_renderer *renderer) {
    renderer_stats stats = renderer ? renderer_get_stats(renderer) : (renderer_stats){0};
    return (raysmith_renderer_info){stats.device,
                                    stats.device_name,
                                    stats.why_not_gpu,
                                    stats.device_bytes,
                                    stats.peak_device_bytes,
                                    stats.build_ms,
                                    stats.render_ms,
                                    stats.rays,
                                    stats.samples};
}

raysmith_status raysmith_renderer_prepare(raysmith_renderer *renderer, const raysmith_scene *scene,
                                          raysmith_error *error) {
    failure why;
    bool ok = GIVEN(renderer, &why) && GIVEN(scene, &why) &&
              renderer_sync(renderer, &scene->draft.scene,
                            settings_path_count(&scene->draft.scene.settings), &why);
    return conclude(ok, &why, error);
}

raysmith_status raysmith_cast_rays(raysmith_renderer *renderer, const raysmith_scene *scene,
                                   const raysmith_ray *rays, size_t count, raysmith_hit *hits,
                                   raysmith_error *error) {
    failure why;
    bool ok = GIVEN(renderer, &why) && GIVEN(scene, &why) &&
              (!count || (GIVEN(rays, &why) && GIVEN(hits, &why))) &&
              renderer_cast_records(renderer, &scene->draft.scene, rays, count, hits, &why);
    return conclude(ok, &why, error);
}
