// What the parts of the scene file's writer share.
#pragma once

#include <jansson.h>

#include "scene/file/json_writer.h"
#include "scene/file/scene_file.h"

typedef struct writer {
    json_writer json;
    const scene *s;
    const char *path; // NULL if nothing is to be written
    file_visitor *visit;
    void *context;
    json_t *relative_paths; // by absolute path: finding one asks the file system
    json_t *side_files;     // the absolute paths of those written so far, by what each holds
    char **material_names;  // as written; NULL for one that is not
} writer;

// Each is a whole item. `source` is NULL for an image. A mesh, and an image that has no path, are
// first written to a side file.
void write_file_name(writer *w, const char *key, const char *absolute, const scene_model *source);
void write_image_name(writer *w, const char *key, uint32_t index);
void write_mesh_name(writer *w, const char *key, uint32_t index);

// Names them too, for the objects.
void write_materials(writer *w);
// How the materials that an object shows differ from those in its mesh file.
bool has_material_changes(const scene *s, const scene_object *object);
void write_material_changes(writer *w, const scene_object *object);

// The keys that a placeholder has kept for its objects.
void write_unresolved_keys(writer *w, const missing_model *missing);
// The members of a camera that has one.
void write_awaited_camera(writer *w, const camera *view, const awaited_camera *awaited);

// Takes NULL too.
void write_keyframes(json_writer *w, const keyframes *all, uint32_t variant);

// Whether they need more than the first release reads.
bool materials_need_added_keys(const scene *s);
bool objects_need_added_keys(const scene *s);
void write_objects(writer *w);

// Whether it shows a model that has no file.
static inline bool is_made_in_memory(const scene *s, const scene_object *object) {
    return object->kind == OBJECT_MODEL && !s->models.items[object->model].path;
}
