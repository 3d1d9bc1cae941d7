// Dispersion, in a tracer of three channels.
//
// At a boundary that disperses, a ray keeps one channel, by chance and in proportion to what it
// carries, and refracts as a wavelength from that channel's band. It then carries nothing else, so
// it makes the same choice at every later boundary, and has nothing to remember.
#pragma once

#include "device/glass/media.h"

// In nanometres. The bands overlap, so that a spectrum has yellows and cyans.
#define RED_WAVELENGTH 615.0f
#define GREEN_WAVELENGTH 545.0f
#define BLUE_WAVELENGTH 465.0f
#define BAND_WIDTH 100.0f

typedef struct spectral_ray {
    vec3 carried; // in one channel; on average, what it carried in all three
    float wavelength;
} spectral_ray;

// `u` must be the same all along a path.
DEVICE_FN spectral_ray choose_wavelength(vec3 carried, vec2 u) {
    float total = carried.x + carried.y + carried.z, drawn = u.x * total;
    spectral_ray chosen = {v3(0.0f, 0.0f, total), BLUE_WAVELENGTH};
    if (drawn < carried.x) {
        chosen.carried = v3(total, 0.0f, 0.0f);
        chosen.wavelength = RED_WAVELENGTH;
    } else if (drawn < carried.x + carried.y) {
        chosen.carried = v3(0.0f, total, 0.0f);
        chosen.wavelength = GREEN_WAVELENGTH;
    }
    chosen.wavelength += (u.y - 0.5f) * BAND_WIDTH;
    return chosen;
}

// Cauchy's equation, through `ior` at 587.6 nm.
DEVICE_FN float dispersed_ior(float ior, float dispersion, float wavelength) {
    float spread = (ior - 1.0f) * dispersion * (1.0f / 20.0f);
    return clampf(ior + spread * (523655.0f / square(wavelength) - 1.5168f), minf(ior, 1.0f),
                  MAX_IOR);
}

typedef struct refraction {
    float ior;
    bool disperses;
} refraction;

// Of a solid, or of air for NO_INDEX. At a wavelength of 0, nothing disperses.
DEVICE_FN refraction refraction_of(const world_view *world, uint32_t surface, float wavelength) {
    refraction found = {1.0f, false};
    if (surface == NO_INDEX)
        return found;
    const material *m = solid_material(world, surface);
    found.ior = solid_ior(world, surface);
    bool may_disperse = wavelength > 0.0f && (m->flags & MATERIAL_EXTENDED);
    float dispersion = may_disperse ? whole_material(&world->library, m)->dispersion : 0.0f;
    found.disperses = dispersion > 0.0f;
    if (found.disperses)
        found.ior = dispersed_ior(found.ior, dispersion, wavelength);
    return found;
}
