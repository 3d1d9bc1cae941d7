// A GLB while it is made: its JSON, and its one buffer.
//
// The first failure is kept in the `glb`, and later calls then do no harm. So a caller adds a run
// of things, and looks at `failed` once. Functions take over the json_t that they add, even if it
// is NULL, as after a json_pack that ran out of memory.
#pragma once

#include <jansson.h>

#include "scene/formats/gltf/accessor.h"
#include "scene/scene.h"

typedef struct glb {
    const scene *s; // at rest
    warning_list *warnings;
    failure *why;
    bool failed;
    const char *splat_source; // a file or object whose splats were left out, or NULL
    json_t *root;
    json_t *known; // what has been added already, by a description of what it was made from
    ARRAY(uint8_t) buffer;
    ARRAY(named_camera) cameras;
    ARRAY(struct mover) movers;
} glb;

glb glb_begin(const scene *s, warning_list *warnings, failure *why);
bool glb_write(glb *g, const char *path, failure *why);
void glb_free(glb *g);

// Passes on whether an allocation succeeded, and fails if it did not.
bool glb_allocated(glb *g, bool succeeded);
// Zeroed memory for the caller to free. NULL after any failure.
void *glb_allocate(glb *g, size_t count, size_t item_size);

void glb_set(glb *g, json_t *object, const char *key, json_t *value);
// These give a member, which is made if it is not there, and is not the caller's to release.
json_t *glb_object(glb *g, json_t *parent, const char *key);
json_t *glb_extension(glb *g, json_t *parent, const char *name);
// Where a reader of ours finds what glTF has no word for.
json_t *glb_own_extras(glb *g, json_t *parent);
// Appends to the array `key`, which is made likewise, and gives the index.
uint32_t glb_append(glb *g, json_t *parent, const char *key, json_t *item);
// The same for a list that the file has only one of, unless that has an equal item already.
uint32_t glb_append_unique(glb *g, json_t *parent, const char *list, json_t *item);
// Takes NULL too, and text that is not UTF-8.
void glb_set_text(glb *g, json_t *object, const char *key, const char *text);

json_t *json_of_doubles(const double *numbers, size_t count);
json_t *json_of_vec3(vec3 v);

typedef struct glb_key {
    char text[160];
} glb_key;

__attribute__((format(printf, 1, 2))) glb_key glb_key_of(const char *format, ...);
// NO_INDEX if nothing was remembered under that key. The second gives `index` back.
uint32_t glb_recall(const glb *g, glb_key key);
uint32_t glb_remember(glb *g, glb_key key, uint32_t index);

typedef enum view_target {
    TARGET_NONE,
    TARGET_VERTICES = 34962,
    TARGET_INDICES = 34963
} view_target;

uint32_t glb_add_view(glb *g, const void *bytes, size_t size, view_target target);

typedef struct glb_array {
    const void *items;
    size_t count;
    uint32_t width; // 1 to 4, or 16
    view_target target;
    gltf_component component; // 0 for floats
    bool needs_bounds;
} glb_array;

// Gives its accessor's index. Equal arrays share one.
json_t *glb_add_array(glb *g, glb_array array);
