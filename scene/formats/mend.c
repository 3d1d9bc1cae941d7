#include "scene/formats/mend.h"

// A scale of 0 along one axis leaves a flat shape that shows, but rays need a transform that they
// can undo. This gives that axis a trace of thickness.
static affine thicken(affine t) {
    dvec3 *axes[] = {&t.x, &t.y, &t.z}, normal = d3(0, 0, 0);
    int flat = 0;
    for (int i = 0; i < 3; i++) {
        dvec3 across = d3_cross(*axes[(i + 1) % 3], *axes[(i + 2) % 3]);
        if (d3_length(across) > d3_length(normal)) {
            normal = across;
            flat = i;
        }
    }
    if (d3_length(normal) > 0)
        *axes[flat] = d3_add(*axes[flat], d3_scale(normal, 1e-4 / sqrt(d3_length(normal))));
    return t;
}

// No less than the most by which it stretches a coordinate.
static double stretch_of(affine t) {
    return d3_length(t.x) + d3_length(t.y) + d3_length(t.z);
}

static bool is_too_thin(affine t) {
    affine inverse;
    return !affine_invert(t, &inverse) || !(stretch_of(inverse) <= MAX_SCALE);
}

// A mesh that is itself too large is no odd part, and is left for the renderer to refuse.
static bool is_too_large(affine t, const mesh *geometry) {
    double size = v3_largest(v3_max(v3_abs(geometry->bounds.min), v3_abs(geometry->bounds.max)));
    return stretch_of(t) > MAX_SCALE ||
           (size < MAX_SCALE && d3_length(t.origin) + stretch_of(t) * size > MAX_CAMERA_DISTANCE);
}

void mend_transforms(const char *path, model *loaded) {
    for (uint32_t i = 0; i < loaded->parts.count; i++) {
        model_part *part = &loaded->parts.items[i];
        if (part->mesh == NO_INDEX)
            continue;
        bool is_thin = is_too_thin(part->transform);
        if (is_thin)
            part->transform = thicken(part->transform);
        if (is_thin && is_too_thin(part->transform)) {
            warn(&loaded->warnings, "%s: part %u: a scale of 0, or below %g, leaves nothing to see",
                 path, i, 1 / MAX_SCALE);
            part->transform = (affine){.origin = part->transform.origin};
        } else if (loaded->parts.count > 1 &&
                   is_too_large(part->transform, &loaded->meshes.items[part->mesh])) {
            warn(&loaded->warnings,
                 "%s: part %u is left out: it is scaled by more than %g, or reaches past %g", path,
                 i, MAX_SCALE, MAX_CAMERA_DISTANCE);
            part->transform = (affine){0};
        }
    }
}

// Black is meant where the colours are all that a surface has, or where other meshes have real ones
// and no texture is hidden.
void mend_black_vertices(const char *path, model *loaded) {
    bool has_real_colors = false;
    for (uint32_t i = 0; i < loaded->meshes.count; i++)
        has_real_colors |=
            loaded->meshes.items[i].colors && !mesh_is_all_black(&loaded->meshes.items[i]);
    for (uint32_t i = 0; i < loaded->parts.count; i++) {
        const model_part *part = &loaded->parts.items[i];
        if (part->mesh == NO_INDEX)
            continue;
        mesh *geometry = &loaded->meshes.items[part->mesh];
        const material *look = &loaded->materials.items[part->material].values;
        bool would_hide = look->textures[TEXTURE_COLOR] != NO_INDEX ||
                          (!has_real_colors && !v3_equal(look->color, v3_all(1.0f)));
        if (!would_hide || !mesh_is_all_black(geometry))
            continue;
        free(geometry->colors);
        geometry->colors = NULL;
        warn(&loaded->warnings,
             "%s: vertex colours that are all black would hide the material, and are ignored",
             path);
    }
}
