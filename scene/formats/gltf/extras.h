// What raysmith's own exports keep under "extras", where glTF has no word for it.
#pragma once

#include <jansson.h>
#include <math.h>

#define GLTF_OWN_EXTRAS "raysmith"

// NULL if it is not there. Other programs may put anything at all in "extras".
static inline const json_t *gltf_own_extra(const json_t *owner, const char *key) {
    return json_object_get(json_object_get(json_object_get(owner, "extras"), GLTF_OWN_EXTRAS), key);
}

// From 0, which it is if it is not there, to `most`.
static inline double gltf_own_size(const json_t *owner, const char *key, double most) {
    return fmin(fmax(json_number_value(gltf_own_extra(owner, key)), 0), most);
}
