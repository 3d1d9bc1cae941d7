// The splats that the camera sees are laid over each finished path, background and all. Where that
// background is known, the blend is in display values right through.
#pragma once

#include "device/path/figure.h"

DEVICE_FN veil_light light_in_figure(const figure_args *args, uint32_t path, const veil *found,
                                     float mark) {
    const figure_style *style = &args->style;
    if (mark == MARK_OBJECT || (style->transparent && !style->has_background))
        return veil_over_anything(found);
    return veil_over(found, style->transparent     ? style->background
                            : mark == MARK_CATCHER ? args->caught[path].behind
                                                   : v4_xyz(args->radiance[path]));
}

// A path measures the shadow on one thing. Over a floor, it takes splats that catch shadows as
// often as they cover it. Only the measure is left to chance, and not how much light it darkens.
DEVICE_FN vec3 shadable_light(const figure_args *args, uint32_t path, const veil *found,
                              veil_light light, vec3 behind) {
    float mark = args->marks[path].z;
    vec3 of_floor = mark == MARK_CATCHER
                        ? v3_scale(args->caught[path].behind, args->caught[path].shaded)
                    : mark == MARK_GROUND ? behind
                                          : v3_all(0.0f);
    if (found->passing == 1.0f ||
        !((*args->world.d_world)->members[found->middle.set].gaps & GAP_CATCHER))
        return v3_scale(of_floor, light.passing);
    ray_hit on_splats = {found->middle.t, found->middle.set, 0, 0};
    if (!is_floor(mark) || bits_to_unit(hash_bits(args->rays[path].key)) >= light.passing)
        args->hits[path] = on_splats;
    return v3_add_scaled(light.emitted, of_floor, light.passing);
}

DEVICE_FN void lay_over_path(const lay_splats_args *args, uint32_t path) {
    ray_query query = args->rays[path];
    ray_hit hit = args->hits[path];
    veil found = find_veil(&args->world, path_world(&args->wave, path), &query, hit.t);
    float mark = args->marks              ? args->marks[path].z
                 : hit.member == NO_INDEX ? MARK_BACKGROUND
                                          : MARK_OBJECT;
    vec3 behind = v4_xyz(args->radiance[path]);
    veil_light light = light_in_figure(args, path, &found, mark);
    if (found.passing < 1.0f)
        set_radiance(args, path, v3_add_scaled(light.emitted, behind, light.passing));
    if (!args->marks)
        return;
    if (light.passing == 0.0f) // which spares a hidden floor its shadow rays
        args->marks[path].z = MARK_OBJECT;
    veiled_path kept = {shadable_light(args, path, &found, light, behind), 1.0f - light.passing};
    args->veiled[path] = kept;
}

DEVICE_FN void lay_splats(const lay_splats_args *args, work_queue *queue) {
    FOR_EACH_TAKEN (path, queue) {
        lay_over_path(args, path);
    }
}
