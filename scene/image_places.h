// The places of a scene's images and textures, which are used again once they are vacant.
#pragma once

#include "scene/scene.h"

// Both give the first of `count` places in a row, which the caller fills. There must be room to
// append them all.
uint32_t scene_claim_textures(scene *s, uint32_t count);
uint32_t scene_claim_images(scene *s, uint32_t count);
// Fills a claimed place, and tells renderers.
void scene_put_image(scene *s, uint32_t index, scene_image added);

// Vacates the textures that no material has, and frees the images that nothing shows, but for image
// files, which a scene reads once. Undo could not bring them back. With no memory to spare, it
// leaves them for the next time.
void scene_release_unused_images(scene *s);
