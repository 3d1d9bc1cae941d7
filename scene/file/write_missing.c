// What a scene file said about mesh files that are missing, written back as it was read.
#include "scene/file/writer.h"

// It may be a mesh file that holds the image.
static void write_texture_file(writer *w, const char *key, const char *path) {
    const scene_model *holder = NULL;
    for (uint32_t i = 0; !holder && i < w->s->models.count; i++)
        if (w->s->models.items[i].path && strcmp(w->s->models.items[i].path, path) == 0)
            holder = &w->s->models.items[i];
    write_file_name(w, key, path, holder);
}

typedef enum nesting {
    IN_OBJECT,
    IN_MATERIALS,
    IN_CHANGE,
    IN_TEXTURES, // or in a colour, which has no strings
    IN_TEXTURE
} nesting;

static void write_value(writer *w, const char *key, json_t *value, nesting level);

static void write_members(writer *w, json_t *container, nesting level) {
    const char *key;
    json_t *value;
    size_t index;
    json_object_foreach (container, key, value)
        write_value(w, key, value, level);
    json_array_foreach (container, index, value)
        write_value(w, NULL, value, level);
}

static void write_value(writer *w, const char *key, json_t *value, nesting level) {
    const char *text = json_string_value(value);
    if (text &&
        (level == IN_TEXTURES || (level == IN_TEXTURE && key && strcmp(key, "file") == 0))) {
        write_texture_file(w, key, text);
    } else if (text || json_is_null(value)) {
        write_word(&w->json, key, text);
    } else if (json_is_object(value) || json_is_array(value)) {
        write_item(&w->json, key);
        bool outer = write_open(&w->json, json_is_array(value) ? '[' : '{', level == IN_OBJECT);
        write_members(w, value, level + 1);
        write_close(&w->json, json_is_array(value) ? ']' : '}', outer);
    } else if (json_is_number(value)) {
        write_double(&w->json, key, json_number_value(value));
    } else {
        write_item(&w->json, key);
        write_text(&w->json, json_is_true(value) ? "true" : "false");
    }
}

void write_unresolved_keys(writer *w, const missing_model *missing) {
    write_members(w, missing->keys, IN_OBJECT);
}

// What was neither given nor changed must go on coming from the camera that it follows.
void write_awaited_camera(writer *w, const camera *view, const awaited_camera *awaited) {
    write_word(&w->json, "follows", awaited->follows);
    for (const field *row = camera_fields; row->key; row++)
        if (row->type != FIELD_SPECIAL && field_applies(row, view->projection) &&
            (awaited->given >> (row - camera_fields) & 1 ||
             field_differs(row, view, &awaited->view)))
            write_field(&w->json, row, field_get(row, view));
}
