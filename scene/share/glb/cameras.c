// Every camera stands in the world's space, whatever it follows.
#include "scene/animate/cameras.h"
#include "scene/file/schema.h"
#include "scene/share/glb/parts.h"
#include "scene/space/distortion.h"
#include "scene/space/placement.h"
#include "scene/space/view.h"

#define NEAR_SHARE 1e-3      // of the distance to the target
#define WIDEST_DEGREES 120.0 // for a lens that is not flat

static bool is_same_camera(const named_camera *a, const named_camera *b) {
    return cameras_equal(&a->view, &b->view) && a->motion.keys == b->motion.keys &&
           a->motion.carrier == b->motion.carrier &&
           (!a->motion.carrier || a->motion.carried == b->motion.carried);
}

// The scene's own is first, and takes the name of any that it equals.
static void list_camera(void *context, const named_camera *listed) {
    glb *g = context;
    named_camera *first = g->cameras.items;
    if (!first->name && is_same_camera(first, listed))
        first->name = listed->name ? listed->name : "camera";
    else
        glb_allocated(g, ARRAY_PUSH(g->cameras, *listed));
}

static void warn_of_lens(glb *g, const named_camera *shown, const char *name) {
    static const char *const unkeyable[] = {"fov", "height", "aperture", "focus_distance"};
    const camera *view = &shown->view;
    if (view->projection > PROJECTION_ORTHOGRAPHIC)
        warn(g->warnings, "camera \"%s\": glTF has no %s lens, so it becomes a perspective one",
             name, projection_names[view->projection]);
    else if (camera_bends_rays(view))
        warn(g->warnings, "camera \"%s\": its distortion is left out, since glTF has none", name);
    for (size_t i = 0; i < COUNT_OF(unkeyable); i++)
        if (keyframes_have(shown->motion.keys, unkeyable[i]))
            warn(g->warnings, "camera \"%s\": the keys of \"%s\" are left out; only its pose moves",
                 name, unkeyable[i]);
}

static json_t *describe_lens(const glb *g, const camera *view, dbox bounds) {
    double aspect = (double)g->s->settings.width / g->s->settings.height;
    double near = NEAR_SHARE * camera_distance(view);
    if (view->projection == PROJECTION_ORTHOGRAPHIC) {
        bounds = dbox_grow(dbox_grow(bounds, view->eye), view->target);
        return json_pack("{ss s{sf sf sf sf}}", "type", "orthographic", "orthographic", "xmag",
                         view->height / 2 * aspect, "ymag", view->height / 2, "znear", near, "zfar",
                         10 * d3_length(dbox_extent(bounds)));
    }
    double degrees =
        view->projection == PROJECTION_PERSPECTIVE
            ? view->fov
            : fmin(2 * camera_window(view, aspect).half_height / radians(1), WIDEST_DEGREES);
    return json_pack("{ss s{sf sf sf}}", "type", "perspective", "perspective", "aspectRatio",
                     aspect, "yfov", radians(degrees), "znear", near);
}

static void keep_focus(glb *g, json_t *lens, const camera *view, const char *name) {
    json_t *extras = glb_own_extras(g, lens);
    glb_set(g, extras, "aperture", json_real(view->aperture));
    glb_set(g, extras, "focus_distance", json_real(camera_focus_distance(view)));
    warn(g->warnings,
         "camera \"%s\": glTF has no depth of field, so its \"aperture\" blurs only in raysmith",
         name);
}

static void add_camera(glb *g, uint32_t root, uint32_t index, dbox bounds) {
    const named_camera *shown = &g->cameras.items[index];
    const char *name = shown->name ? shown->name : "camera";
    warn_of_lens(g, shown, name);
    json_t *lens = describe_lens(g, &shown->view, bounds);
    glb_set_text(g, lens, "name", name);
    if (shown->view.aperture > 0)
        keep_focus(g, lens, &shown->view, name);
    uint32_t node =
        glb_add_placed_node(g, root, name, camera_to_world(&shown->view, g->s->up, AXES_OF_OPENGL));
    glb_set(g, glb_node(g, node), "camera", json_integer(glb_append(g, g->root, "cameras", lens)));
    glb_add_mover(g, (mover){MOVER_CAMERA, NODE_TRANSLATION, node, .camera = index});
    glb_add_mover(g, (mover){MOVER_CAMERA, NODE_ROTATION, node, .camera = index});
}

void glb_add_cameras(glb *g, uint32_t root) {
    if (!glb_allocated(
            g, ARRAY_PUSH(g->cameras, ((named_camera){NULL, g->s->camera, g->s->camera_motion}))))
        return;
    scene_list_cameras(g->s, list_camera, g);
    dbox bounds = scene_rough_bounds(g->s, 0, g->s->objects.count);
    for (uint32_t i = 0; i < g->cameras.count; i++)
        add_camera(g, root, i, bounds);
}
