// The environment on the device, and the table by which an image of one is sampled.
#pragma once

#include "render/world/materials.h"

typedef struct environment_store {
    environment_record record;
    double irradiance; // what light sampling would find, on average; 0 if it is not sampled
    // The table is kept while only the rotation or intensity changes.
    environment_kind table_kind;
    uint64_t table_revision; // of its image, which no other has; or that image's lender
    double mean_radiance;
    device_buffer pixels; // of the studio, or of a borrowed image
    device_buffer cells, cell_densities;
    device_buffer blurred;
    device_image blurred_image;
    float blur; // in degrees, of that
} environment_store;

// The scene's images must be in `materials` already.
bool environment_upload(environment_store *store, device *dev, const material_store *materials,
                        const scene *s, failure *why);
// Its image under a Gaussian of this deviation, until another is asked for. Of width 0 if cameras
// see no image.
device_image environment_blur(environment_store *store, device *dev, float degrees);
void environment_store_free(environment_store *store, device *dev);
