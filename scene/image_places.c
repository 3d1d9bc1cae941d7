#include "scene/image_places.h"

#include "scene/revisions.h"

static bool texture_is_vacant(const scene *s, uint32_t index) {
    return s->textures.items[index].image == NO_INDEX;
}

static bool image_is_vacant(const scene *s, uint32_t index) {
    return !s->images.items[index].image.pixels;
}

static uint32_t claim(const scene *s, bool (*is_vacant)(const scene *, uint32_t), uint32_t *places,
                      uint32_t count) {
    uint32_t first =
        s->has_released_images ? scene_find_places(s, is_vacant, *places, count) : *places;
    *places = maxu(*places, first + count);
    return first;
}

uint32_t scene_claim_textures(scene *s, uint32_t count) {
    return claim(s, texture_is_vacant, &s->textures.count, count);
}

uint32_t scene_claim_images(scene *s, uint32_t count) {
    return claim(s, image_is_vacant, &s->images.count, count);
}

void scene_put_image(scene *s, uint32_t index, scene_image added) {
    scene_note_change(s, CHANGED_MATERIALS);
    added.revision = s->version.revision;
    s->images.items[index] = added;
}

static void release_textures(scene *s, bool *used, bool *used_images) {
    for (uint32_t i = 0; i < s->materials.count; i++) {
        const uint32_t *slots = s->materials.items[i].values.textures;
        for (uint32_t slot = 0; slot < TEXTURE_SLOT_COUNT; slot++)
            if (slots[slot] != NO_INDEX)
                used[slots[slot]] = true;
    }
    for (uint32_t i = 0; i < s->textures.count; i++) {
        if (used[i])
            used_images[s->textures.items[i].image] = true;
        else
            s->textures.items[i].image = NO_INDEX;
    }
}

void scene_release_unused_images(scene *s) {
    bool *used = calloc((size_t)s->images.count + s->textures.count + 1, sizeof *used);
    if (!used)
        return;
    s->has_released_images = true;
    release_textures(s, used + s->images.count, used);
    if (s->environment.kind == ENVIRONMENT_IMAGE)
        used[s->environment.image] = true;
    for (uint32_t i = 0; i < s->images.count; i++) {
        scene_image *held = &s->images.items[i];
        if (!used[i] && !held->path && held->image.pixels) {
            image_free(&held->image);
            scene_put_image(s, i, (scene_image){.model = NO_INDEX});
        }
    }
    free(used);
}
