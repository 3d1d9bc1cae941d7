#include "scene/animate/cameras.h"
#include "scene/file/scene_file.h"
#include "scene/file/settings_json.h"
#include "scene/file/writer.h"
#include "scene/revisions.h"
#include "scene/space/distortion.h"

static void write_lens(writer *w, const camera *view, const camera *defaults) {
    for (const field *row = camera_fields; row->key; row++)
        if (row->type != FIELD_SPECIAL && !row->always_written &&
            field_applies(row, view->projection) && field_differs(row, view, defaults))
            write_field(&w->json, row, field_get(row, view));
}

// A side file has no cameras, so the numbers of later ones shift.
static void write_followed(writer *w, camera_motion motion, uint32_t followed) {
    uint32_t carrier = scene_find_object(w->s, motion.carrier);
    uint32_t lost = scene_count_unsaved_cameras(w->s, carrier);
    // A clip that plays is refused with its object.
    if (scene_count_unsaved_cameras(w->s, carrier + 1) > lost &&
        !scene_object_rig(w->s, &w->s->objects.items[carrier]))
        WRITER_FAIL(&w->json, "the camera's motion would be lost, since it rides on a mesh that is "
                              "no longer its file's; give it an eye of its own");
    write_count(&w->json, "follows", followed - lost);
}

// What a camera rides on may have stopped moving, and then been put elsewhere.
static camera where_carried(const scene *s, const camera *view, camera_motion motion) {
    scene seen = *s;
    seen.camera = *view;
    seen.camera_motion = (camera_motion){.carrier = motion.carrier, .carried = motion.carried};
    return scene_camera_now(&seen);
}

static void write_camera(writer *w, const char *key, const camera *view, camera_motion motion,
                         const camera *defaults) {
    scene models_only = *w->s;
    models_only.cameras.count = 0;
    uint32_t followed = scene_number_carried_camera(&models_only, motion);
    camera implied =
        followed == NO_INDEX ? *defaults : scene_camera_numbered(&models_only, followed).view;
    keyframes_apply(motion.keys, -INFINITY, &implied);
    write_item(&w->json, key);
    bool outer = write_open(&w->json, '{', false);
    if (motion.awaited && scene_shows_missing_model(w->s)) {
        write_awaited_camera(w, view, motion.awaited);
    } else if (view == &w->s->camera && w->s->awaits_framing) {
        write_lens(w, view, &implied);
    } else {
        if (followed != NO_INDEX)
            write_followed(w, motion, followed);
        camera saved = followed == NO_INDEX ? where_carried(w->s, view, motion) : *view;
        write_fields(&w->json, camera_fields, view->projection, &saved, &implied);
    }
    write_keyframes(&w->json, motion.keys, view->projection);
    write_close(&w->json, '}', outer);
    if (d3_equal(view->eye, view->target))
        WRITER_FAIL(&w->json, "the camera's eye and target are the same point");
}

static void write_cameras(writer *w, const camera *defaults) {
    const scene *s = w->s;
    uint32_t in_use = scene_named_camera_in_use(s);
    if (in_use == NO_INDEX)
        write_camera(w, "camera", &s->camera, s->camera_motion, defaults);
    else
        write_word(&w->json, "camera", s->cameras.items[in_use].name);
    if (!s->cameras.count)
        return;
    write_item(&w->json, "cameras");
    bool outer = write_open(&w->json, '{', true);
    for (const named_camera *next = s->cameras.items; next < s->cameras.items + s->cameras.count;
         next++)
        write_camera(w, next->name, &next->view, next->motion, defaults);
    write_close(&w->json, '}', outer);
}

static bool cameras_need_added_keys(const scene *s) {
    return s->cameras.count || s->camera_motion.keys || s->camera_motion.carrier ||
           s->camera_motion.awaited || camera_bends_rays(&s->camera);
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
                        cameras_need_added_keys(s) || materials_need_added_keys(s) ||
                        s->up == UP_MINUS_Y
                    ? 2
                    : 1);
    write_fields(&w->json, root_fields, 0, s, &defaults);
    settings_write(&w->json, "render", &s->settings);
    write_cameras(w, &defaults.camera);
    write_environment(w);
    write_materials(w);
    write_objects(w);
    write_close(&w->json, '}', false);
    write_text(&w->json, "\n");
}

static bool write_to(FILE *stream, writer w, failure *why) {
    w.json = (json_writer){stream, .why = why};
    w.relative_paths = json_object();
    w.side_files = json_object();
    w.material_names = calloc((size_t)w.s->materials.count + 1, sizeof(char *));
    if (stream && w.material_names)
        write_root(&w);
    else
        WRITER_FAIL(&w.json, "out of memory");
    for (uint32_t i = 0; w.material_names && i < w.s->materials.count; i++)
        free(w.material_names[i]);
    free(w.material_names);
    json_decref(w.relative_paths);
    json_decref(w.side_files);
    return !w.json.failed;
}

static ssize_t discard(void *cookie, const char *bytes, size_t size) {
    (void)cookie, (void)bytes;
    return (ssize_t)size;
}

bool scene_file_write_visiting(const scene *s, const char *path, file_visitor *visit, void *context,
                               failure *why) {
    writer w = {.s = s, .path = path, .visit = visit, .context = context};
    if (!path) {
        FILE *nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){.write = discard});
        bool ok = write_to(nowhere, w, why);
        if (nowhere)
            fclose(nowhere);
        return ok;
    }
    if (!path_is_scene_file(path))
        return FAIL(why, STATUS_USAGE, "%s: a scene file's name must end in .json", path);
    file_set one = {0};
    FILE *stream = file_set_open(&one, path, why);
    bool ok = stream && (write_to(stream, w, why) || FAIL_IN(why, "%s: cannot write", path));
    return file_set_finish(&one, ok, why);
}

bool scene_file_write(const scene *s, const char *path, failure *why) {
    return scene_file_write_visiting(s, path, NULL, NULL, why);
}
