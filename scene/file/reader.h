// What the parts of the scene file's reader share.
#pragma once

#include "scene/file/json.h"
#include "scene/file/schema.h"
#include "scene/formats/key_set.h"

typedef struct reader {
    scene *s;
    const scene_overrides *overrides;
    bool is_lenient;
    json_t *placeholders;     // the indices of missing models and images, by what was asked of them
    json_t *material_indices; // by name
    json_t *model_indices;    // by "file" as written, which spares most instances a search
    key_set model_images;     // numbers the scene's images, by their model and index in it
    uint32_t unnamed_materials;
    uint32_t group, depth; // of the objects being read
    json_bookmark last_warning;
    // For the limits on expansion.
    key_set files; // that have been read, under whatever names
    double input_bytes, geometry_bytes, part_bytes, pixel_bytes;
} reader;

// Checks the object's keys against the table, and reads all but the special ones into `record`.
bool read_fields(json_node object, const field *table, uint32_t variant, void *record,
                 failure *why);
// Reads a value as the row says, if one is there.
bool read_field(json_node node, const field *row, void *record, failure *why);
// Reads a string, if one is there, and keeps it in the scene. `*name` must start as NULL.
bool read_name(scene *s, json_node node, const char **name, failure *why);
// A name or a number, as text that lasts as long as `digits` and the document.
bool read_name_or_number(json_node node, char digits[16], const char **name, failure *why);

// These load the file that `node` names, unless the scene holds it.
bool read_model_file(reader *r, json_node node, const model_style *style, uint32_t *index,
                     failure *why);
bool read_image_file(reader *r, json_node node, uint32_t *index, failure *why);
// A placeholder for an image that a model would have, if none of its files were missing.
bool read_lost_image(reader *r, uint32_t owner, uint32_t number, uint32_t *index, failure *why);
// Fails if what has been made of the files so far is past a limit.
bool check_totals(const reader *r, failure *why);
// Fails if the objects, with their models' parts, are past a limit.
bool check_instances(const reader *r, json_node objects, failure *why);

// For a lenient reader, which has failed with `why` to load the file at `path` that `node` names: a
// model, or with no style an image. If that is for want of a file, gives a placeholder instead.
bool read_placeholder(reader *r, json_node node, const char *path, const model_style *style,
                      uint32_t *index, failure *why);
// Once all is read, makes them easy to see.
void size_placeholders(scene *s, bool has_camera);

// These lay what is there over what is given. A null clears a texture's slot.
bool read_material_values(json_node object, material *values, failure *why);
bool read_textures(reader *r, json_node node, uint32_t *indices, failure *why);
bool read_materials(reader *r, json_node materials, failure *why);
// A material's name, or a material written in place.
bool read_material_use(reader *r, json_node node, uint32_t *index, failure *why);
// A mesh's "materials": changes to those of its file. The object is the scene's last.
bool read_material_changes(reader *r, json_node changes, failure *why);

bool check_not_both(json_node a, json_node b, failure *why);
bool read_matrix(json_node node, pose *placed, failure *why);
// Any of "target", "direction" and "quaternion", into the object's rotation.
bool read_turn(json_node node, scene_object *object, failure *why);
// The "keys" of an object whose plain members have been read. Those that it leaves out then take
// the values with which their keys start.
bool read_object_keys(scene *s, json_node owner, scene_object *object, failure *why);
bool read_camera_keys(scene *s, json_node node, named_camera *read, failure *why);

// The root's "camera" and "cameras", once the objects have been read.
bool read_cameras(scene *s, json_node root, bool *is_placed, failure *why);

bool read_objects(reader *r, json_node objects, failure *why);
