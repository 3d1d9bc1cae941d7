// Placeholders for the files that a lenient reader does not find.
#include <errno.h>
#include <unistd.h>

#include "scene/file/reader.h"
#include "scene/formats/import.h"
#include "scene/formats/side_file.h"
#include "scene/space/placement.h"
#include "scene/space/view.h"
#include "scene/util/paths.h"

// Of the camera's distance, or of the scene's size.
#define PLACEHOLDER_SHARE 0.125

// They must lead to the same files from wherever the scene is saved.
static bool make_textures_absolute(json_t *changes, const char *scene_path) {
    const char *name, *slot;
    json_t *change, *map;
    json_object_foreach (changes, name, change) {
        json_object_foreach (json_object_get(change, "textures"), slot, map) {
            json_t *file = json_is_object(map) ? json_object_get(map, "file") : map;
            const char *given = json_string_value(file);
            if (given && json_string_set_nocheck(
                             file, path_absolute(path_beside(scene_path, given).text).text) != 0)
                return false;
        }
    }
    return true;
}

// NULL when out of memory. A texture that names a mesh file has none of these.
static json_t *copy_unresolved_keys(json_node owner) {
    static const char *const keys[] = {"part", "materials", "clip", "variant"};
    json_t *kept = json_object();
    bool ok = kept;
    for (size_t i = 0; ok && i < COUNT_OF(keys); i++) {
        json_t *value = json_object_get(owner.value, keys[i]);
        ok = !value || json_is_null(value) ||
             json_object_set_new(kept, keys[i], json_deep_copy(value)) == 0;
    }
    if (ok && make_textures_absolute(json_object_get(kept, "materials"), owner.document->path))
        return kept;
    json_decref(kept);
    return NULL;
}

// Equal for the objects that can share a placeholder. NULL when out of memory.
static char *describe_request(json_node file, const model_style *style) {
    const json_t *owner = file.parent->value;
    json_t *all =
        style ? json_pack("[O O?O?O?O? siff f]", file.value, json_object_get(owner, "part"),
                          json_object_get(owner, "materials"), json_object_get(owner, "clip"),
                          json_object_get(owner, "variant"), style->color_by, (int)style->color_map,
                          style->color_range[0], style->color_range[1], (double)style->point_radius)
              : json_pack("[O]", file.value);
    char *text = json_dumps(all, JSON_COMPACT);
    json_decref(all);
    return text;
}

static bool add_placeholder(reader *r, json_node node, const char *path, const model_style *style,
                            const missing_model *missing, uint32_t *index, failure *why) {
    char *request = describe_request(node, style);
    if (!r->placeholders)
        r->placeholders = json_object();
    json_t *known = json_object_get(r->placeholders, request);
    *index = (uint32_t)json_integer_value(known);
    bool ok = known ||
              ((style ? scene_add_missing_model(r->s, path, style, missing, index, why)
                      : scene_add_missing_image(r->s, path, NO_INDEX, 0, index, why)) &&
               (json_object_set_new_nocheck(r->placeholders, request, json_integer(*index)) == 0 ||
                FAIL_OUT_OF_MEMORY(why)));
    free(request);
    return ok;
}

bool read_placeholder(reader *r, json_node node, const char *path, const model_style *style,
                      uint32_t *index, failure *why) {
    bool is_absent = access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
    if (!is_absent && !side_file_failure_is_absence(why))
        return false;
    missing_model missing = {is_absent ? NULL : scene_intern(r->s, why->message),
                             style ? copy_unresolved_keys(*node.parent) : json_object()};
    *why = (failure){0};
    bool ok = missing.keys && (is_absent || missing.cause)
                  ? add_placeholder(r, node, path, style, &missing, index, why)
                  : FAIL_OUT_OF_MEMORY(why);
    json_decref(missing.keys);
    return ok;
}

static void size_box(scene *s, const scene_object *object, double half_side) {
    s->models.items[object->model].parts->transform =
        (affine){{half_side, 0, 0}, {0, half_side, 0}, {0, 0, half_side}, {0, 0, 0}};
}

// An object's scale suits its file's units, which are not known, so it is undone. The first object
// to show a box has the last word.
void size_placeholders(scene *s, bool has_camera) {
    has_camera &= !s->camera_motion.awaited;
    for (uint32_t i = 0; i < s->objects.count; i++)
        if (scene_object_is_missing(s, &s->objects.items[i]))
            size_box(s, &s->objects.items[i], 0);
    dbox bounds = scene_rough_bounds(s, 0, s->objects.count);
    double extent = has_camera              ? camera_distance(&s->camera)
                    : dbox_is_empty(bounds) ? 0
                                            : d3_length(dbox_extent(bounds));
    double side = extent > 0 ? PLACEHOLDER_SHARE * extent : 1;
    for (uint32_t i = s->objects.count; i-- > 0;) {
        if (!scene_object_is_missing(s, &s->objects.items[i]))
            continue;
        double scale = cbrt(fabs(affine_determinant(scene_world_transform(s, i))));
        size_box(s, &s->objects.items[i], side / 2 / (isnormal(scale) ? scale : 1));
    }
}
