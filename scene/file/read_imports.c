// The models and images that a scene file names. Each keeps within the limits on expansion, and
// here they are held to them together: a file can be loaded again under other names, and placed
// many times.
#include "scene/expansion.h"
#include "scene/file/reader.h"
#include "scene/formats/import.h"

// Counts what has been added to the scene since it was as `before`.
static void count_additions(reader *r, const scene *before) {
    const scene *s = r->s;
    for (uint32_t i = before->files.count; i < s->files.count; i++) {
        bool is_new = key_set_is_new(&r->files, key_of_file(s->files.items[i]));
        *(is_new ? &r->input_bytes : &r->geometry_bytes) += (double)file_size(s->files.items[i]);
    }
    for (uint32_t i = before->models.count; i < s->models.count; i++)
        r->part_bytes += (double)s->models.items[i].part_count * sizeof(model_part);
    for (uint32_t i = before->meshes.count; i < s->meshes.count; i++)
        r->geometry_bytes += (double)mesh_byte_count(&s->meshes.items[i]);
    for (uint32_t i = before->images.count; i < s->images.count; i++)
        r->pixel_bytes += (double)image_byte_count(&s->images.items[i].image);
}

static bool index_new_images(reader *r, failure *why) {
    for (uint32_t i = r->model_images.keys.count; i < r->s->images.count; i++) {
        const scene_image *added = &r->s->images.items[i];
        set_key key = {added->model, added->index_in_model, added->path ? i + 1 : 0};
        if (key_set_add(&r->model_images, key) != i)
            return FAIL_OUT_OF_MEMORY(why);
    }
    return true;
}

bool check_totals(const reader *r, failure *why) {
    return check_expansion("the scene", GEOMETRY_BASE_BYTES, r->input_bytes, r->geometry_bytes,
                           why) &&
           check_room("the scene", GEOMETRY_BASE_BYTES, r->input_bytes,
                      r->geometry_bytes + r->part_bytes, why) &&
           check_room("the scene's set of images", DECODED_BASE_BYTES, r->input_bytes,
                      r->pixel_bytes, why);
}

// Placing a model again takes no memory yet, so this can wait until every file has been counted.
bool check_instances(const reader *r, json_node objects, failure *why) {
    double instances = 0;
    for (uint32_t i = 0; i < r->s->objects.count; i++) {
        const scene_object *object = &r->s->objects.items[i];
        bool is_whole_model = object->kind == OBJECT_MODEL && object->part == NO_INDEX;
        instances += is_whole_model ? r->s->models.items[object->model].part_count
                                    : object->kind != OBJECT_GROUP;
    }
    if (instances > MAX_INSTANCES)
        return JSON_FAIL(objects, why, "the scene's instances are past the limit of %d",
                         MAX_INSTANCES);
    double most = fmin(limit_factor() * (SCENE_BASE_INSTANCES + r->input_bytes), MAX_INSTANCES);
    return instances <= most || JSON_FAIL(objects, why,
                                          "the scene's %.0f instances are past the limit of %.0f "
                                          "for files of this size" LIMIT_REMEDY,
                                          instances, most);
}

bool read_lost_image(reader *r, uint32_t owner, uint32_t number, uint32_t *index, failure *why) {
    scene before = *r->s;
    if (!scene_add_missing_image(r->s, NULL, owner, number, index, why))
        return false;
    count_additions(r, &before);
    return index_new_images(r, why) && check_totals(r, why);
}

// A model, or with no style an image.
static bool import_file(reader *r, json_node node, const model_style *style, uint32_t *index,
                        failure *why) {
    char *path = NULL;
    if (!json_require(node, why) || !json_get_path(node, &path, why))
        return false;
    scene before = *r->s;
    bool ok = style ? scene_import_styled_model(r->s, path, style, index, why)
                    : scene_import_image(r->s, path, index, why);
    if (!ok && r->is_lenient)
        ok = read_placeholder(r, node, path, style, index, why);
    if (ok) {
        count_additions(r, &before);
        ok = index_new_images(r, why);
    }
    free(path);
    return (ok && check_totals(r, why)) || json_blame(node, why);
}

bool read_image_file(reader *r, json_node node, uint32_t *index, failure *why) {
    return import_file(r, node, NULL, index, why);
}

bool read_model_file(reader *r, json_node node, const model_style *style, uint32_t *index,
                     failure *why) {
    const char *name = json_string_value(node.value);
    json_t *known = json_object_get(r->model_indices, name);
    if (known && model_styles_equal(r->s->models.items[json_integer_value(known)].style, style)) {
        *index = (uint32_t)json_integer_value(known);
        return true;
    }
    return import_file(r, node, style, index, why) &&
           (r->s->models.items[*index].missing ||
            json_object_set_new(r->model_indices, name, json_integer(*index)) == 0 ||
            FAIL_OUT_OF_MEMORY(why));
}
