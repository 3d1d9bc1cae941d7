// Our textures as glTF wants them: 8-bit, with each value in a set channel.
#pragma once

#include "scene/share/glb/document.h"

// Where one channel of a glTF texture comes from.
typedef struct channel_source {
    const texture *map; // or NULL
    uint8_t channel;
    bool must_be_full; // with no map; otherwise nothing reads it
} channel_source;

typedef struct texture_recipe {
    channel_source channels[4];
    bool srgb;
    float peak; // the value that is to become 1, if that is above 1
} texture_recipe;

// The largest of its colours' values, or 1 if that is more. Takes NULL too.
float glb_texture_peak(const glb *g, const texture *map);

// These set `key` to a textureInfo and give that; the first does nothing if no channel has a map.
// `user` is for warnings.
json_t *glb_set_texture(glb *g, json_t *owner, const char *key, texture_recipe recipe,
                        const char *user);
json_t *glb_set_bump_as_normals(glb *g, json_t *owner, const char *key, const texture *bump,
                                const char *user);
