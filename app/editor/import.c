// The jobs that bring a model or an image into the scene.
#include "scene/formats/import.h"

#include "app/editor/add_actions.h"
#include "app/editor/job.h"
#include "app/editor/landing.h"
#include "app/editor/material_actions.h"
#include "app/editor/rounding.h"
#include "scene/formats/read.h"
#include "scene/images/read.h"
#include "scene/open/splat_look.h"
#include "scene/space/placement.h"
#include "scene/util/paths.h"

typedef struct importing {
    job job;
    uint32_t index; // of the model or image, if the scene holds it already; else NO_INDEX
    model loaded;
    bool is_dropped;
    vec2 dropped_at;
    image pixels;
    texture_slot slot; // TEXTURE_SLOT_COUNT for the environment
} importing;

static void release(job *j) {
    model_free(&((importing *)j)->loaded);
    image_free(&((importing *)j)->pixels);
}

static bool read_model(job *j, failure *why) {
    importing *work = (importing *)j;
    return work->index != NO_INDEX || model_read(j->path, &work->loaded, why);
}

static dbox bounds_alone(const scene *s, scene_object *object) {
    scene alone = scene_at_rest(s);
    alone.objects.items = object;
    alone.objects.count = 1;
    return scene_bounds(&alone, 0, 1);
}

static bool place_model(editor *e, job *j) {
    importing *work = (importing *)j;
    scene *s = &e->document.draft.scene;
    uint32_t known_warnings = s->warnings.count;
    landing place = editor_find_landing(e, work->is_dropped ? &work->dropped_at : NULL);
    if (work->index == NO_INDEX &&
        !editor_check(e, scene_add_model(s, j->path, &work->loaded, &work->index, &e->why)))
        return false;
    scene_object object = scene_object_default(OBJECT_MODEL);
    object.model = work->index;
    const mesh *splats = model_splats(s, work->index);
    if (splats && splats->splats.is_y_down)
        object.pose.rotation.x = up_axis_degrees(s->up) - up_axis_degrees(UP_MINUS_Y);
    dbox bounds = bounds_alone(s, &object);
    dvec3 extent = dbox_is_empty(bounds) ? d3(0, 0, 0) : dbox_extent(bounds);
    double side = d3_largest(extent);
    if (!dbox_is_empty(bounds)) {
        // It lies a hair higher, since a ground plane of its own would flicker against the floor.
        double hair = round_down(side > 0 ? fmin(side, place.unit) : place.unit) / 1e4;
        dvec3 offset = d3_sub(landing_center(e, &place, extent), dbox_center(bounds));
        object.pose.position = round_each(d3_add(offset, d3_scale(editor_up(e), hair)), hair / 10);
    }
    if (!editor_conclude(e, "Import", add_named(e, object, path_file_name(j->path))))
        return false;
    const char *misfit = side > 6 * place.unit               ? "large"
                         : side > 0 && side < place.unit / 8 ? "small"
                                                             : NULL;
    char offer[80] = "";
    if (misfit)
        snprintf(offer, sizeof offer, ". That is %s here: Fit to view (Shift+F) scales it", misfit);
    editor_notify(e, "Imported %s: %.3g × %.3g × %.3g%s", path_file_name(j->path), extent.x,
                  extent.y, extent.z, offer);
    editor_show_warnings(e, known_warnings);
    return true;
}

bool editor_import_at(editor *e, const char *path, const vec2 *dropped_at) {
    static const job_kind kind = {sizeof(importing), "Importing", read_model,
                                  place_model,       release,     .stands_alone = true,
                                  .probes = true};
    importing *work = editor_new_job(e, &kind, path);
    if (!work)
        return false;
    work->index = scene_find_model_file(&e->document.draft.scene, path, &(model_style){0});
    work->is_dropped = dropped_at;
    work->dropped_at = dropped_at ? *dropped_at : v2(0, 0);
    return editor_start_job(e, &work->job);
}

bool editor_import(editor *e, const char *path) {
    return editor_import_at(e, path, NULL);
}

static bool read_image(job *j, failure *why) {
    importing *work = (importing *)j;
    return work->index != NO_INDEX || image_read(j->path, &work->pixels, why);
}

static bool use_image(editor *e, job *j) {
    importing *work = (importing *)j;
    draft *d = &e->document.draft;
    if (work->index == NO_INDEX &&
        !editor_check(
            e, scene_add_image_file(&d->scene, j->path, &work->pixels, &work->index, &e->why)))
        return false;
    if (work->slot < TEXTURE_SLOT_COUNT)
        return editor_show_image(e, work->slot, work->index);
    environment chosen = d->scene.environment;
    chosen.kind = ENVIRONMENT_IMAGE;
    chosen.image = work->index;
    return editor_conclude(e, "Environment", edit_set_environment(d, &chosen, &e->why));
}

bool editor_choose_texture(editor *e, texture_slot slot, const char *path) {
    static const job_kind kind = {sizeof(importing), "Reading", read_image,
                                  use_image,         release,   .stands_alone = true};
    importing *work = editor_new_job(e, &kind, path);
    if (!work)
        return false;
    work->index = scene_find_image_file(&e->document.draft.scene, path);
    work->slot = slot;
    return editor_start_job(e, &work->job);
}

bool editor_choose_environment(editor *e, const char *path) {
    return editor_choose_texture(e, TEXTURE_SLOT_COUNT, path);
}
