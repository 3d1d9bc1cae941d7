// NAME.objects.json: what each number of the instance map stands for, and how the picture shows it.
#pragma once

#include "render/labels/labels.h"
#include "scene/util/files.h"

enum {
    OBJECT_TABLE_VERSION = 1
};

typedef struct object_row {
    // Filled in by the renderer.
    uint32_t visible_pixels, whole_pixels, visible_box[4], whole_box[4];
    bool is_listed; // it is a shape or a model
    uint32_t category_number;
    char *name, *category; // may be NULL
    affine to_world;
} object_row;

// It refers to no scene, so any thread can write it later. Zeroed, it is empty.
typedef struct object_table {
    object_row *rows; // by id
    uint32_t count, width, height;
    affine world_to_camera;
} object_table;

// Takes what the scene knows, and gives the arrays by which the renderer is to add the rest. Free
// the table in any case.
bool object_table_start(object_table *table, const scene *s, const category_table *categories,
                        const sized_camera *shown, object_arrays *arrays, failure *why);
bool object_table_write(file_set *set, const char *path, const object_table *table,
                        const uint32_t *instance, failure *why);
void object_table_free(object_table *table);
