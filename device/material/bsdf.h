// How one point of a surface scatters light: up to six lobes, to evaluate and to sample.
//
// Directions are unit vectors in world space that point away from the surface: `outgoing` to the
// viewer, `incoming` to the light. Refraction leaves out the 1/eta² by which radiance changes,
// which cancels on the way out again; so Russian roulette can use a path's throughput as it is.
#pragma once

#include "device/material/brush.h"
#include "device/material/sheen.h"

#define CLEARCOAT_F0 0.04f // an index of refraction of 1.5

// Each lobe's colours already hold its weight in the mix, the share that the layers above let
// through, and the light of further bounces among facets. Its chance is that of sampling it, and
// is 0 if it is absent. An alpha of 0 makes it a delta lobe.
typedef struct bsdf {
    vec3 normal; // for shading, after normal and bump maps
    vec3 geometric_normal;
    vec3 outgoing;

    float diffuse_chance;
    vec3 diffuse;

    float specular_chance; // metal and dielectric together
    float alpha;
    vec3 f0, f90; // reflectance head-on and at grazing angles

    float transmission_chance;
    float transmission_alpha;
    vec3 transmission;
    float eta;              // 0 for a thin sheet, which leaves reflection to the specular lobe
    float glass_reflection; // the colourless counterpart of `transmission`
    float glass_specular;   // scales the Fresnel term

    float coat_chance;
    float coat_alpha;
    float coat;
    vec3 coat_normal;

    // If not, the rest are zero. Most kernels know that, and so hold no code for them.
    bool extended;

    float sheen_chance;
    float sheen_alpha;
    vec3 sheen;

    float translucent_chance; // Lambertian, on the far side
    vec3 translucent;

    vec2 brush_alpha; // of the specular lobe, in place of `alpha`; zero if it is isotropic
    vec3 brush;       // its rougher direction
} bsdf;

typedef struct bsdf_value {
    vec3 value; // the BSDF times the cosine at `incoming`
    float pdf;  // of bsdf_sample choosing `incoming`, per solid angle
} bsdf_value;

typedef struct bsdf_sample_result {
    vec3 incoming;
    vec3 weight;      // value / pdf; zero ends the path
    float pdf;        // 0 for a delta lobe
    bool transmitted; // `incoming` is on the far side of the geometric surface
} bsdf_sample_result;

DEVICE_FN bool bsdf_is_brushed(const bsdf *b) {
    return b->extended && b->brush_alpha.x > 0.0f;
}

DEVICE_FN mat3 brush_frame(const bsdf *b) {
    mat3 axes = {b->brush, v3_cross(b->normal, b->brush), b->normal};
    return axes;
}

DEVICE_FN vec3 view_in_frame(mat3 axes, vec3 outgoing) {
    vec3 view = mat3_apply_transposed(axes, outgoing);
    view.z = maxf(view.z, MIN_VIEW_COSINE);
    return view;
}

// Whether any lobe is not a delta, so that sampling a light is worth its cost.
DEVICE_FN bool bsdf_is_rough(const bsdf *b) {
    return b->diffuse_chance > 0.0f || (b->specular_chance > 0.0f && b->alpha > 0.0f) ||
           (b->transmission_chance > 0.0f && b->transmission_alpha > 0.0f) ||
           (b->coat_chance > 0.0f && b->coat_alpha > 0.0f) ||
           (b->extended && b->sheen_chance + b->translucent_chance > 0.0f) ||
           (bsdf_is_brushed(b) && b->specular_chance > 0.0f);
}

DEVICE_FN vec3 specular_reflectance(const bsdf *b, float cosine) {
    return v3_lerp(b->f0, b->f90, schlick_weight(cosine));
}

DEVICE_FN float coat_reflectance(const bsdf *b, float cosine) {
    return b->coat * lerpf(CLEARCOAT_F0, 1.0f, schlick_weight(cosine));
}

DEVICE_FN float glass_reflectance(const bsdf *b, float cosine) {
    return fresnel_weakened(cosine, b->eta, b->glass_specular);
}

// A GGX reflection with no Fresnel term.
typedef struct ggx_lobe {
    float value, pdf;
    float facet_cosine; // between the view and the facet that reflects it
} ggx_lobe;

DEVICE_FN ggx_lobe ggx_eval(vec3 normal, float alpha, vec3 outgoing, vec3 incoming) {
    ggx_lobe lobe = {0.0f, 0.0f, 1.0f};
    float cos_out = view_cosine(normal, outgoing), cos_in = v3_dot(normal, incoming);
    vec3 half = v3_add(outgoing, incoming);
    float length = v3_length(half);
    if (cos_in > 0.0f && length > 1e-6f) {
        lobe.pdf = ggx_reflection_pdf(normal, v3_scale(half, 1.0f / length), cos_out, alpha);
        lobe.value = lobe.pdf * ggx_unshadowed(cos_out, cos_in, alpha);
        lobe.facet_cosine = 0.5f * length;
    }
    return lobe;
}

DEVICE_FN void bsdf_value_add(bsdf_value *sum, vec3 color, float chance, ggx_lobe lobe) {
    sum->value = v3_add_scaled(sum->value, color, lobe.value);
    sum->pdf += chance * lobe.pdf;
}

DEVICE_FN void add_extended_reflections(bsdf_value *sum, const bsdf *b, vec3 incoming) {
    float cos_in = v3_dot(b->normal, incoming);
    vec3 half = v3_add(b->outgoing, incoming);
    float length = v3_length(half);
    if (!(cos_in > 0.0f && length > 1e-6f))
        return;
    half = v3_scale(half, 1.0f / length);
    if (b->sheen_chance > 0.0f) {
        float cos_out = view_cosine(b->normal, b->outgoing);
        float value = sheen_reflection(cos_out, cos_in, v3_dot(b->normal, half), b->sheen_alpha);
        sum->value = v3_add_scaled(sum->value, b->sheen, value / cos_out);
        sum->pdf += b->sheen_chance * sheen_pdf(cos_in, b->sheen_alpha);
    }
    if (bsdf_is_brushed(b)) {
        mat3 axes = brush_frame(b);
        vec3 view = view_in_frame(axes, b->outgoing), light = mat3_apply_transposed(axes, incoming);
        float pdf = brush_reflection_pdf(view, mat3_apply_transposed(axes, half), b->brush_alpha);
        ggx_lobe lobe = {pdf * brush_unshadowed(view, light, b->brush_alpha), pdf, 0.5f * length};
        bsdf_value_add(sum, specular_reflectance(b, lobe.facet_cosine), b->specular_chance, lobe);
    }
}

DEVICE_FN bsdf_value eval_reflection(const bsdf *b, vec3 incoming) {
    float cosine_pdf = maxf(v3_dot(b->normal, incoming), 0.0f) * (1.0f / PI);
    bsdf_value sum = {v3_scale(b->diffuse, cosine_pdf), b->diffuse_chance * cosine_pdf};
    if (b->alpha > 0.0f) {
        ggx_lobe lobe = ggx_eval(b->normal, b->alpha, b->outgoing, incoming);
        if (!bsdf_is_brushed(b))
            bsdf_value_add(&sum, specular_reflectance(b, lobe.facet_cosine), b->specular_chance,
                           lobe);
        if (b->eta > 0.0f) {
            float share = glass_reflectance(b, lobe.facet_cosine);
            bsdf_value_add(&sum, v3_all(b->glass_reflection * share),
                           b->transmission_chance * share, lobe);
        }
    }
    if (b->coat_alpha > 0.0f) {
        ggx_lobe lobe = ggx_eval(b->coat_normal, b->coat_alpha, b->outgoing, incoming);
        bsdf_value_add(&sum, v3_all(coat_reflectance(b, lobe.facet_cosine)), b->coat_chance, lobe);
    }
    if (b->extended)
        add_extended_reflections(&sum, b, incoming);
    return sum;
}

// Rough refraction (Walter et al. 2007), Fresnel term included.
DEVICE_FN ggx_lobe glass_eval_refraction(const bsdf *b, vec3 incoming) {
    ggx_lobe lobe = {0.0f, 0.0f, 1.0f};
    vec3 half = v3_add_scaled(b->outgoing, incoming, b->eta);
    float inverse_length = 1.0f / v3_length(half); // eta is never 1, so `half` is never zero
    vec3 facet = v3_scale(half, copysignf(inverse_length, v3_dot(half, b->normal)));
    float facet_out = v3_dot(facet, b->outgoing), facet_in = -v3_dot(facet, incoming);
    float cos_out = view_cosine(b->normal, b->outgoing), cos_in = -v3_dot(b->normal, incoming);
    if (cos_in > 0.0f && facet_out > 0.0f && facet_in > 0.0f) {
        float focus = 4.0f * facet_out * facet_in * square(b->eta * inverse_length);
        lobe.pdf = ggx_reflection_pdf(b->normal, facet, cos_out, b->alpha) * focus *
                   (1.0f - glass_reflectance(b, facet_out));
        lobe.value = lobe.pdf * ggx_unshadowed(cos_out, cos_in, b->alpha);
    }
    return lobe;
}

// The lobes that are not deltas. The geometric normal decides between reflection and
// transmission, so that no shading normal lets light through an opaque surface.
DEVICE_FN bsdf_value bsdf_eval(const bsdf *b, vec3 incoming) {
    if (v3_dot(b->geometric_normal, incoming) > 0.0f)
        return eval_reflection(b, incoming);
    bsdf_value sum = {v3_all(0.0f), 0.0f};
    if (b->extended) {
        float cosine_pdf = maxf(-v3_dot(b->normal, incoming), 0.0f) * (1.0f / PI);
        sum.value = v3_scale(b->translucent, cosine_pdf);
        sum.pdf = b->translucent_chance * cosine_pdf;
    }
    if (b->transmission_alpha > 0.0f) {
        // A thin sheet's lobe is the mirror image of a reflection.
        ggx_lobe lobe = b->eta > 0.0f ? glass_eval_refraction(b, incoming)
                                      : ggx_eval(b->normal, b->transmission_alpha, b->outgoing,
                                                 mirror_through(incoming, b->normal));
        bsdf_value_add(&sum, b->transmission, b->transmission_chance, lobe);
    }
    return sum;
}

DEVICE_FN vec3 sample_facet_in(mat3 axes, vec2 alpha, vec3 outgoing, vec2 u) {
    return frame_to_world(axes, ggx_sample_facet(view_in_frame(axes, outgoing), alpha, u));
}

DEVICE_FN vec3 sample_facet_around(vec3 normal, float alpha, vec3 outgoing, vec2 u) {
    return alpha == 0.0f ? normal
                         : sample_facet_in(frame_around(normal), v2(alpha, alpha), outgoing, u);
}

// Samples the coat, specular or transmission lobe, in that order along `u_lobe`. A delta lobe's
// result is final. A rough one's has a pdf of 1 and awaits bsdf_eval, unless it met the surface
// again, in which case pdf and weight are 0.
DEVICE_FN bsdf_sample_result sample_facet_lobe(const bsdf *b, float u_lobe, vec2 u_direction) {
    float reflection_chance = b->coat_chance + b->specular_chance;
    bool on_coat = u_lobe < b->coat_chance, reflects = u_lobe < reflection_chance;
    vec3 normal = on_coat ? b->coat_normal : b->normal;
    float alpha = on_coat ? b->coat_alpha : reflects ? b->alpha : b->transmission_alpha;
    bool brushed = bsdf_is_brushed(b) && reflects && !on_coat;
    vec3 facet = brushed ? sample_facet_in(brush_frame(b), b->brush_alpha, b->outgoing, u_direction)
                         : sample_facet_around(normal, alpha, b->outgoing, u_direction);
    float cosine = v3_dot(facet, b->outgoing);

    bsdf_sample_result result = {reflect_about(b->outgoing, facet), v3_all(0.0f), 0.0f, false};
    if (on_coat) {
        result.weight = v3_all(coat_reflectance(b, cosine) / b->coat_chance);
    } else if (reflects) {
        result.weight = v3_scale(specular_reflectance(b, cosine), 1.0f / b->specular_chance);
    } else if (b->eta > 0.0f && u_lobe - reflection_chance <=
                                    b->transmission_chance * glass_reflectance(b, cosine)) {
        result.weight = v3_all(b->glass_reflection / b->transmission_chance);
    } else {
        result.incoming = b->eta > 0.0f ? refract_through(b->outgoing, facet, b->eta)
                                        : mirror_through(result.incoming, normal);
        result.weight = v3_scale(b->transmission, 1.0f / b->transmission_chance);
        result.transmitted = true;
    }
    result.incoming = v3_normalize(result.incoming);

    float side = result.transmitted ? -1.0f : 1.0f;
    bool clears = side * v3_dot(b->geometric_normal, result.incoming) > 0.0f;
    if (alpha > 0.0f || brushed) {
        result.weight = v3_all(0.0f);
        result.pdf = clears && side * v3_dot(normal, result.incoming) > 0.0f ? 1.0f : 0.0f;
    } else if (!clears) {
        // A shading normal can refract a ray back out. Folding it over avoids a black patch.
        result.incoming = mirror_through(result.incoming, b->geometric_normal);
    }
    return result;
}

// The three numbers lie in [0, 1).
DEVICE_FN bsdf_sample_result bsdf_sample(const bsdf *b, float u_lobe, vec2 u_direction) {
    bsdf_sample_result result = {b->normal, v3_all(0.0f), 0.0f, false};
    float facet_chance = b->coat_chance + b->specular_chance + b->transmission_chance;
    if (u_lobe < facet_chance) {
        result = sample_facet_lobe(b, u_lobe, u_direction);
        if (result.pdf == 0.0f)
            return result;
    } else if (b->extended && u_lobe - facet_chance < b->sheen_chance + b->translucent_chance) {
        result.transmitted = u_lobe - facet_chance >= b->sheen_chance;
        vec3 local = result.transmitted ? v3_negate(sample_cosine_hemisphere(u_direction))
                                        : sample_sheen(b->sheen_alpha, u_direction);
        result.incoming = frame_to_world(frame_around(b->normal), local);
        if (result.transmitted == (v3_dot(b->geometric_normal, result.incoming) > 0.0f))
            return result;
    } else {
        vec3 local = sample_cosine_hemisphere(u_direction);
        result.incoming = frame_to_world(frame_around(b->normal), local);
        if (!(v3_dot(b->geometric_normal, result.incoming) > 0.0f))
            return result;
        if (b->diffuse_chance == 1.0f) {
            result.weight = b->diffuse;
            result.pdf = local.z * (1.0f / PI);
            return result;
        }
    }
    // Any rough lobe could have drawn this direction, so it is weighed against them all.
    bsdf_value all = bsdf_eval(b, result.incoming);
    result.pdf = all.pdf > 1e-20f ? all.pdf : 0.0f;
    if (result.pdf > 0.0f)
        result.weight = v3_scale(all.value, 1.0f / all.pdf);
    return result;
}

// The one way through a smooth surface of glass, as bsdf_sample finds it, but weighed by the share
// of all light that takes it. The weight is zero if there is none.
DEVICE_FN bsdf_sample_result bsdf_pass_through(const bsdf *b) {
    bsdf_sample_result result = sample_facet_lobe(b, 2.0f, v2(0.0f, 0.0f)); // beyond every chance
    float reflected = b->eta > 0.0f ? glass_reflectance(b, v3_dot(b->normal, b->outgoing)) : 0.0f;
    bool is_smooth = b->transmission_chance > 0.0f && b->transmission_alpha == 0.0f;
    result.weight = v3_scale(b->transmission, is_smooth ? 1.0f - reflected : 0.0f);
    return result;
}
