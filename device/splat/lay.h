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

// A path measures the shadow on one thing, and takes the splats as often as they cover it.
DEVICE_FN void choose_floor(const figure_args *args, uint32_t path, const veil *found,
                            veil_light light, veiled_path *kept) {
    float alpha = 1.0f - light.passing;
    if (!(bits_to_unit(hash_bits(args->rays[path].key)) < alpha))
        return;
    bool catches = (*args->world.d_world)->members[found->middle.tag].gaps & GAP_CATCHER;
    args->marks[path].z = catches ? MARK_SPLATS : MARK_OBJECT;
    args->hits[path].t = found->middle.t;
    kept->shadable = v3_scale(light.emitted, 1.0f / alpha);
}

DEVICE_FN void lay_splats(const lay_splats_args *args, uint32_t path) {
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
    veiled_path kept = {behind, mark == MARK_OBJECT ? 1.0f : 1.0f - light.passing};
    choose_floor(args, path, &found, light, &kept);
    args->veiled[path] = kept;
}
