#include "scene/file/scene_file.h"
#include "scene/file/settings_json.h"
#include "scene/file/writer.h"
#include "scene/space/distortion.h"

static void write_record(writer *w, const char *key, const field *table, uint32_t variant,
                         const void *record, const void *defaults) {
    if (!fields_differ(table, variant, record, defaults))
        return;
    write_item(&w->json, key);
    bool outer = write_open(&w->json, '{', false);
    write_fields(&w->json, table, variant, record, defaults);
    write_close(&w->json, '}', outer);
}

// Written even when there is none, or opening the file would add the studio.
static void write_environment(writer *w) {
    const environment *sky = &w->s->environment;
    environment defaults = environment_of_kind(sky->kind);
    if (sky->kind != ENVIRONMENT_IMAGE &&
        !fields_differ(environment_fields, sky->kind, sky, &defaults)) {
        write_word(&w->json, "environment", environment_names[sky->kind]);
        return;
    }
    write_item(&w->json, "environment");
    bool outer = write_open(&w->json, '{', false);
    write_word(&w->json, "type", environment_names[sky->kind]);
    if (sky->kind == ENVIRONMENT_IMAGE)
        write_image_name(w, "file", sky->image);
    write_fields(&w->json, environment_fields, sky->kind, sky, &defaults);
    write_close(&w->json, '}', outer);
}

static void write_root(writer *w) {
    const scene *s = w->s;
    scene defaults;
    scene_init(&defaults);
    write_open(&w->json, '{', true);
    if (s->schema)
        write_word(&w->json, "$schema", s->schema);
    // The oldest that will do, so that the first release opens whatever it can.
    write_count(&w->json, "version",
                settings_need_added_keys(&s->settings) || objects_need_added_keys(s) ||
                        camera_bends_rays(&s->camera)
                    ? 2
                    : 1);
    write_fields(&w->json, root_fields, 0, s, &defaults);
    settings_write(&w->json, "render", &s->settings);
    write_record(w, "camera", camera_fields, s->camera.projection, &s->camera, &defaults.camera);
    if (d3_equal(s->camera.eye, s->camera.target))
        WRITER_FAIL(&w->json, "the camera's eye and target are the same point");
    write_environment(w);
    write_materials(w);
    write_objects(w);
    write_close(&w->json, '}', false);
    write_text(&w->json, "\n");
}

bool scene_file_write(const scene *s, const char *path, failure *why) {
    if (!path_is_scene_file(path))
        return FAIL(why, STATUS_USAGE, "%s: a scene file's name must end in .json", path);
    file_set one = {0};
    writer w = {{file_set_open(&one, path, why), .why = why},
                s,
                path,
                json_object(),
                json_object(),
                calloc((size_t)s->materials.count + 1, sizeof(char *))};
    if (w.json.stream && w.material_names)
        write_root(&w);
    else if (w.json.stream)
        WRITER_FAIL(&w.json, "out of memory");
    for (uint32_t i = 0; w.material_names && i < s->materials.count; i++)
        free(w.material_names[i]);
    free(w.material_names);
    json_decref(w.relative_paths);
    json_decref(w.side_files);
    bool ok = w.json.stream && (!w.json.failed || FAIL_IN(why, "%s: cannot write", path));
    return file_set_finish(&one, ok, why);
}
