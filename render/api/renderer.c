// A public renderer: its life, how it follows a scene, and casting rays.
#include "render/api/handles.h"

raysmith_status raysmith_renderer_create(const raysmith_renderer_desc *desc,
                                         raysmith_renderer **renderer, raysmith_error *error) {
    failure why;
    raysmith_renderer *made = calloc(1, sizeof *made);
    bool ok = GIVEN(renderer, &why) && (made || FAIL_OUT_OF_MEMORY(&why)) &&
              renderer_create(desc ? desc : &(raysmith_renderer_desc){0}, &made->inner, &why);
    if (!ok)
        free(made);
    if (renderer)
        *renderer = ok ? made : NULL;
    return conclude(ok, &why, error);
}

void raysmith_renderer_destroy(raysmith_renderer *renderer) {
    if (!renderer)
        return;
    renderer_destroy(renderer->inner);
    scene_identity_release(renderer->shown);
    free(renderer);
}

raysmith_renderer_info raysmith_renderer_describe(const raysmith_renderer *renderer) {
    if (!renderer)
        return (raysmith_renderer_info){0};
    renderer_stats stats = renderer_get_stats(renderer->inner);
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

raysmith_status renderer_conclude(raysmith_renderer *handle, bool ok, const failure *why,
                                  raysmith_error *error) {
    if (!ok && handle && why->status != STATUS_USAGE) {
        scene_identity_release(handle->shown);
        handle->shown = NULL;
    }
    return conclude(ok, why, error);
}

bool renderer_follow(raysmith_renderer *handle, const raysmith_scene *shown, double paths,
                     failure *why) {
    const scene *s = &shown->contents;
    uint64_t since = handle->shown_edits;
    handle->shown_edits = shown->edited.latest;
    if (handle->shown == shown->identity && shown->edited.everything <= since)
        return since == shown->edited.latest ||
               renderer_update(handle->inner, s, scene_changes_since(shown, since), why);
    atomic_fetch_add(&shown->identity->holders, 1);
    scene_identity_release(handle->shown);
    handle->shown = shown->identity;
    return renderer_load_for(handle->inner, s, paths, why);
}

raysmith_status raysmith_renderer_prepare(raysmith_renderer *renderer, const raysmith_scene *scene,
                                          raysmith_error *error) {
    failure why;
    bool ok =
        GIVEN(renderer, &why) && GIVEN(scene, &why) &&
        renderer_follow(renderer, scene, settings_path_count(&scene->contents.settings), &why);
    return renderer_conclude(renderer, ok, &why, error);
}

raysmith_status raysmith_cast_rays(raysmith_renderer *renderer, const raysmith_scene *scene,
                                   const raysmith_ray *rays, size_t count, raysmith_hit *hits,
                                   raysmith_error *error) {
    failure why;
    bool ok = GIVEN(renderer, &why) && GIVEN(scene, &why) &&
              (!count || (GIVEN(rays, &why) && GIVEN(hits, &why))) &&
              renderer_follow(renderer, scene, (double)count, &why) &&
              renderer_probe(renderer->inner, &scene->contents, rays, count, hits, &why);
    return renderer_conclude(renderer, ok, &why, error);
}
