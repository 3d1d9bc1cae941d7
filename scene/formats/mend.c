#include "scene/formats/mend.h"

// A mesh that is itself too large is no odd part, and is left for the renderer to refuse.
static bool is_too_large(affine t, const mesh *geometry) {
    double size = v3_largest(v3_max(v3_abs(geometry->bounds.min), v3_abs(geometry->bounds.max)));
    return affine_stretch(t) > MAX_SCALE ||
           (size < MAX_SCALE &&
            d3_length(t.origin) + affine_stretch(t) * size > MAX_CAMERA_DISTANCE);
}

void mend_transforms(const char *path, model *loaded) {
    for (uint32_t i = 0; i < loaded->parts.count; i++) {
        model_part *part = &loaded->parts.items[i];
        if (part->mesh == NO_INDEX)
            continue;
        mount *riding = loaded->rig.mounts.count ? &loaded->rig.mounts.items[i] : NULL;
        part->transform = affine_thicken(part->transform);
        if (affine_stretch(part->transform) == 0) {
            if (!riding || riding->node == NO_INDEX) // a clip may bring it out
                warn(&loaded->warnings,
                     "%s: part %u: a scale of 0, or below %g, leaves nothing to see", path, i,
                     1 / MAX_SCALE);
        } else if (loaded->parts.count > 1 &&
                   is_too_large(part->transform, &loaded->meshes.items[part->mesh])) {
            warn(&loaded->warnings,
                 "%s: part %u is left out: it is scaled by more than %g, or reaches past %g", path,
                 i, MAX_SCALE, MAX_CAMERA_DISTANCE);
            part->transform = (affine){0};
            if (riding)
                *riding = (mount){NO_INDEX, part->transform};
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
