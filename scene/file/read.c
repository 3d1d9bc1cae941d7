#include "scene/file/reader.h"
#include "scene/file/scene_file.h"
#include "scene/file/settings_json.h"

// An object or, for short, a type's name or a constant colour.
static bool read_environment(reader *r, json_node node, failure *why) {
    static const field color = {"", FIELD_COLOR, offsetof(environment, color),
                                .max = MAX_MAGNITUDE};
    environment *sky = &r->s->environment;
    json_node file = json_member(&node, "file");
    uint32_t kind = file.value ? ENVIRONMENT_IMAGE : ENVIRONMENT_CONSTANT;
    const char *word = json_string_value(node.value);
    bool is_object = json_is_object(node.value), is_name = word && word[0] != '#';
    if (is_name && strchr(word, '.'))
        return JSON_FAIL(node, why, "for an image, write {\"file\": \"%s\"}", word);
    if (!json_get_choice(is_name ? node : json_member(&node, "type"), environment_names, &kind,
                         why))
        return false;
    *sky = environment_of_kind(kind);
    if (!is_object && !is_name)
        return read_field(node, &color, sky, why);
    return (is_name || read_fields(node, environment_fields, kind, sky, why)) &&
           (kind != ENVIRONMENT_IMAGE || read_image_file(r, file, &sky->image, why));
}

static bool read_root(reader *r, json_node root, scene_choices *chosen, failure *why) {
    scene *s = r->s;
    json_node surroundings = json_member(&root, "environment");
    chosen->environment = surroundings.value != NULL;
    r->input_bytes = (double)root.document->contents.size;
    bool ok = json_check_version(root, SCENE_FILE_VERSION, why) &&
              read_fields(root, root_fields, 0, s, why) &&
              read_name(s, json_member(&root, "$schema"), &s->schema, why) &&
              settings_read(json_member(&root, "render"), &s->settings, why) &&
              (!chosen->environment || read_environment(r, surroundings, why)) &&
              read_materials(r, json_member(&root, "materials"), why) &&
              read_objects(r, json_member(&root, "objects"), why) &&
              check_instances(r, json_member(&root, "objects"), why) &&
              read_cameras(s, root, &chosen->camera, why);
    if (ok && r->placeholders)
        size_placeholders(s, chosen->camera);
    return ok;
}

bool scene_file_read(const char *path, const scene_overrides *overrides, bool is_lenient, scene *s,
                     scene_choices *chosen, failure *why) {
    scene_init(s);
    *chosen = (scene_choices){0};
    reader r = {.s = s,
                .overrides = overrides,
                .is_lenient = is_lenient,
                .material_indices = json_object(),
                .model_indices = json_object(),
                .group = NO_INDEX};
    json_document document;
    bool ok = json_document_read_deferring(path, "objects", &document, why) &&
              ((r.material_indices && r.model_indices) || FAIL_OUT_OF_MEMORY(why)) &&
              read_root(&r, json_root(&document), chosen, why);
    json_document_free(&document);
    json_decref(r.material_indices);
    json_decref(r.model_indices);
    json_decref(r.placeholders);
    key_set_free(&r.files);
    key_set_free(&r.model_images);
    if (!ok)
        scene_free(s);
    return ok;
}
