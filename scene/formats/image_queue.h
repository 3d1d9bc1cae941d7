// The images that a model's materials use, gathered so that they decode together, each once.
#pragma once

#include <jansson.h>

#include "scene/model.h"

typedef struct queued_image {
    char *name;        // a file's path, or for `bytes` their place within the model's file
    const void *bytes; // NULL to read the file; they must last until image_queue_load
    size_t size;
    float glossiness; // above 0, alpha is turned from a factor of this into roughness
} queued_image;

// A zeroed one is empty.
typedef struct image_queue {
    ARRAY(queued_image) images;
    json_t *indices; // by name, as a hash table
} image_queue;

// The index that the image will have in the model. Copies the name. NO_INDEX when out of memory.
uint32_t image_queue_add(image_queue *queue, queued_image wanted);

// Fills the model's images. One that cannot be read is a warning, and materials lose their textures
// of it; one that is past a limit is an error.
bool image_queue_load(const image_queue *queue, const char *model_path, model *out, failure *why);
void image_queue_free(image_queue *queue);
