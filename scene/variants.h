// A model's variants: named sets of materials, such as a sofa's fabrics, that its parts can show
// in place of their own.
#pragma once

#include "device/data/failure.h"
#include "scene/util/array.h"

// What a part shows in one variant.
typedef struct variant_swap {
    uint32_t variant, material;
} variant_swap;

typedef struct variant_set {
    ARRAY(char *) names;       // no two alike
    ARRAY(variant_swap) swaps; // each part has a run of them
} variant_set;

void variant_set_free(variant_set *set);

// By its name or its number. Fails with STATUS_USAGE and the cause alone.
bool variant_find(const variant_set *set, const char *name, uint32_t *index, failure *why);
