// Scattering along a cell's lobes, mixed with the BSDF's own sampling.
//
// A lobe has long tails, so a sample that it did not foresee weighs little; and its axis turns as
// the point moves, so it stays on a door's gap from all of its cell (Ruppert et al. 2020).
#pragma once

#include "device/backend/schedule.h"
#include "device/data/guide.h"
#include "device/material/bsdf.h"

// A GGX lobe is guided fully from this alpha up; a narrower one knows better where to look.
#define BROAD_ALPHA 0.5f

// A cell, as one point sees it.
typedef struct guide_spot {
    const guide_cell *cell;
    vec3 offset;
    float broad; // scales the lobes' shares
} guide_spot;

DEVICE_FN guide_spot guide_spot_at(const guide_cell *cell, vec3 point, float broad) {
    vec3 offset = v3_scale(v3_sub(point, cell->middle), cell->inverse_size);
    // Points beyond the largest cube lie outside their cells.
    guide_spot spot = {cell, v3_min(v3_max(offset, v3_all(-1.0f)), v3_all(1.0f)), broad};
    return spot;
}

DEVICE_FN float broadness(float alpha) {
    return minf(alpha * (1.0f / BROAD_ALPHA), 1.0f);
}

DEVICE_FN float bsdf_broad_share(const bsdf *b) {
    float matte = b->diffuse_chance;
    if (b->extended)
        matte += b->sheen_chance + b->translucent_chance;
    return minf(matte + b->specular_chance * broadness(b->alpha) +
                    b->transmission_chance * broadness(b->transmission_alpha),
                1.0f);
}

DEVICE_FN guide_lobe load_lobe(const guide_cell *cell, uint32_t index) {
    guide_lobe lobe;
    load_constant(&lobe, &cell->lobes[index], sizeof lobe);
    return lobe;
}

DEVICE_FN float lobe_share(guide_lobe lobe) {
    return (float)lobe.share * (1.0f / CERTAIN);
}

// Not a unit vector.
DEVICE_FN vec3 lobe_aim(guide_lobe lobe, vec3 offset) {
    vec3 axis = v3((float)lobe.axis[0], (float)lobe.axis[1], (float)lobe.axis[2]);
    return v3_add_scaled(v3_scale(axis, 1.0f / CERTAIN), offset, -lobe.parallax);
}

DEVICE_FN vec3 lobe_axis(guide_lobe lobe, vec3 offset) {
    return v3_normalize_or(lobe_aim(lobe, offset), v3(0.0f, 1.0f, 0.0f));
}

// `miss` is the direction less the axis: a cosine would lose a narrow lobe to rounding.
DEVICE_FN float lobe_pdf(float width, vec3 miss) {
    float spread = width + 0.5f * v3_dot(miss, miss);
    return square(width * (width + 2.0f)) / (4.0f * PI * (width + 1.0f) * square(spread) * spread);
}

DEVICE_FN vec3 sample_lobe(vec3 axis, float width, vec2 u) {
    float root = sqrtf(1.0f - u.x * 4.0f * (width + 1.0f) / square(width + 2.0f));
    float drop = minf(width * (1.0f - root) / root, 2.0f);
    return frame_to_world(frame_around(axis), sample_cone(v2(1.0f, u.y), drop));
}

// The chance that a lobe scatters, and not the BSDF.
DEVICE_FN float guided_chance(const guide_spot *spot) {
    return spot->broad * spot->cell->guided_share;
}

// The density of guide_scatter, given the BSDF's own.
DEVICE_FN float guided_pdf(const guide_spot *spot, vec3 direction, float bsdf_pdf) {
    float sum = 0.0f;
    UNROLL
    for (uint32_t i = 0; i < GUIDE_LOBES; i++) {
        guide_lobe lobe = load_lobe(spot->cell, i);
        sum += lobe_share(lobe) *
               lobe_pdf(lobe.width, v3_sub(direction, lobe_axis(lobe, spot->offset)));
    }
    return spot->broad * sum + (1.0f - guided_chance(spot)) * bsdf_pdf;
}

// `choice` lies within the lobes' shares.
DEVICE_FN vec3 sample_lobes(const guide_spot *spot, float choice, vec2 u) {
    guide_lobe lobe = load_lobe(spot->cell, 0);
    for (uint32_t i = 1; i < GUIDE_LOBES && (choice -= lobe_share(lobe)) >= 0.0f; i++)
        lobe = load_lobe(spot->cell, i);
    return sample_lobe(lobe_axis(lobe, spot->offset), lobe.width, u);
}

DEVICE_FN bsdf_sample_result guide_scatter(const guide_spot *spot, const bsdf *b, float choice,
                                           vec2 u) {
    float chance = guided_chance(spot);
    bsdf_sample_result result;
    bsdf_value response;
    if (choice < chance) {
        result.incoming = sample_lobes(spot, choice / spot->broad, u);
        result.transmitted = !(v3_dot(b->geometric_normal, result.incoming) > 0.0f);
        response = bsdf_eval(b, result.incoming);
    } else {
        result = bsdf_sample(b, minf((choice - chance) / (1.0f - chance), 0x1.fffffep-1f), u);
        if (result.pdf == 0.0f) {
            result.weight = v3_scale(result.weight, 1.0f / (1.0f - chance));
            return result;
        }
        response.value = v3_scale(result.weight, result.pdf);
        response.pdf = result.pdf;
    }
    result.pdf = guided_pdf(spot, result.incoming, response.pdf);
    result.weight = v3_scale(response.value, 1.0f / result.pdf);
    return result;
}

typedef struct lobe_choice {
    float u, weight;
} lobe_choice;

// A lamp that glass reflects is no dimmer than any other, only rarer. Glass reflects for the lowest
// choices, so this stretches them.
DEVICE_FN lobe_choice favour_reflection(const bsdf *b, float u) {
    const float least = 0.3f;
    float share = b->eta > 0.0f ? glass_reflectance(b, v3_dot(b->normal, b->outgoing)) : 0.0f;
    lobe_choice choice = {u, 1.0f};
    if (share > 0.0f && share < least) {
        choice.weight = u < least ? share / least : (1.0f - share) / (1.0f - least);
        choice.u = u < least ? u * choice.weight
                             : minf(share + (u - least) * choice.weight, 0x1.fffffep-1f);
    }
    return choice;
}
