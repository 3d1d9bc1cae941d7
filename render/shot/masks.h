// Each object's pixels in an instance map, run-length coded as COCO has it.
#pragma once

#include "scene/file/json_writer.h"

// For each id, the places at which its mask starts or ends, counted down each column in turn.
typedef struct object_masks {
    index_list *edges;
    uint32_t count; // above every id in the map
    uint32_t width, height;
} object_masks;

// Fills in `edges`. False when out of memory; free the masks in any case.
bool masks_trace(object_masks *masks, const uint32_t *instance);
void masks_free(object_masks *masks);

// The lengths of its runs, as text. The caller frees it; NULL when out of memory.
char *mask_encode(const object_masks *masks, uint32_t id);

// Each is a whole item.
void write_segmentation(json_writer *w, uint32_t width, uint32_t height, const char *runs);
void write_box(json_writer *w, const char *key, const uint32_t box[4]);
