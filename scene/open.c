#include "scene/open.h"

#include "scene/file/scene_file.h"
#include "scene/placement.h"
#include "scene/view.h"

bool path_is_scene_file(const char *path) {
    return path_has_extension(path, ".json");
}

static bool open_model(const char *path, scene *s, scene_choices *chosen, failure *why) {
    model loaded = {0};
    scene_init(s);
    if (!model_read(path, &loaded, why))
        return false;
    *chosen = (scene_choices){.camera = loaded.has_camera};
    if (loaded.has_camera)
        s->camera = loaded.camera;
    scene_object object = scene_object_default(OBJECT_MODEL);
    if (!scene_add_model(s, path, &loaded, &object.model, why))
        return false;
    const char *slash = strrchr(path, '/');
    object.name = scene_intern(s, slash ? slash + 1 : path);
    return (object.name && ARRAY_PUSH(s->objects, object)) || FAIL_OUT_OF_MEMORY(why);
}

// From the front, to the right and a little above.
static void frame_scene(scene *s, const scene_overrides *overrides) {
    s->camera.eye = s->up == UP_Z ? d3(0.55, -1, 0.42) : d3(0.55, 0.42, 1);
    s->camera.target = d3(0, 0, 0);
    overrides_apply_to_bearing(overrides, s);
    if (overrides->turntable)
        camera_frame_turntable(s);
    else
        camera_frame_scene(s);
}

// Nearer lamps are dimmed to light as they did.
static void scale_light(light *source, double factor) {
    if (source->kind != LIGHT_SUN)
        source->intensity = (float)(source->intensity * factor * factor);
}

// Centres the scene's box on the origin, with a longest side of 1. Its camera goes along.
static void normalize_scene(scene *s) {
    dbox bounds = scene_bounds(s, 0, s->objects.count);
    if (dbox_is_empty(bounds))
        return;
    dvec3 size = d3_sub(bounds.max, bounds.min), center = d3_add(bounds.min, d3_scale(size, 0.5));
    double longest = fmax(size.x, fmax(size.y, size.z)), factor = longest > 0 ? 1 / longest : 1;
    for (uint32_t i = 0; i < s->objects.count; i++) {
        scene_object *object = &s->objects.items[i];
        scale_light(&object->light, factor);
        if (object->parent != NO_INDEX)
            continue;
        object->pose.position = d3_scale(d3_sub(object->pose.position, center), factor);
        object->pose.scale = d3_scale(object->pose.scale, factor);
    }
    for (uint32_t i = 0; i < s->models.count; i++)
        for (uint32_t part = 0; part < s->models.items[i].part_count; part++)
            scale_light(&s->models.items[i].parts[part].light, factor);
    for (uint32_t i = 0; i < s->materials.count; i++)
        s->materials.items[i].values.attenuation_distance *= (float)factor;
    camera *view = &s->camera;
    view->eye = d3_scale(d3_sub(view->eye, center), factor);
    view->target = d3_scale(d3_sub(view->target, center), factor);
    view->height *= factor;
    view->aperture *= factor;
    view->focus_distance *= factor;
}

static bool is_dark(void *context, const placement *placed) {
    const scene *s = context;
    if (placed->kind == PLACED_LIGHT)
        return false;
    return placed->material == NO_INDEX ||
           !scene_material_is_lamp(&s->materials.items[placed->material]);
}

typedef struct glow {
    const scene *s;
    double power; // radiance times area
} glow;

// Stops at a light, and at an emitter that is not made of triangles.
static bool add_glow(void *context, const placement *placed) {
    glow *total = context;
    if (is_dark((void *)total->s, placed))
        return true;
    if (placed->kind != PLACED_MESH)
        return false;
    const mesh *geometry = &total->s->meshes.items[placed->index];
    float radiance = v3_largest(total->s->materials.items[placed->material].values.emission);
    for (size_t i = 0; i < geometry->triangle_count; i++) {
        dvec3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] =
                affine_vector(placed->transform,
                              d3_from_float(geometry->positions[geometry->indices[3 * i + k]]));
        dvec3 across = d3_cross(d3_sub(corners[1], corners[0]), d3_sub(corners[2], corners[0]));
        total->power += radiance * d3_length(across) / 2;
    }
    return geometry->triangle_count > 0;
}

// Emitters as feeble as a status lamp would leave the picture black. For scale, a Cornell box's
// power is a quarter of its diagonal squared.
static bool is_too_dim(const scene *s) {
    glow total = {s, 0};
    if (!scene_visit(s, 0, s->objects.count, add_glow, &total))
        return false;
    dbox bounds = scene_rough_bounds(s, 0, s->objects.count);
    double diagonal = d3_length(d3_sub(bounds.max, bounds.min));
    return total.power < 0.002 * diagonal * diagonal;
}

static bool complete_scene(scene *s, scene_choices chosen, const scene_overrides *overrides,
                           failure *why) {
    if (!chosen.environment && scene_visit(s, 0, s->objects.count, is_dark, s))
        s->environment.kind = ENVIRONMENT_STUDIO;
    if (overrides->normalize)
        normalize_scene(s);
    // Framing depends on the size, field of view and up axis; --eye and --target then win over it.
    overrides_apply_to_view(overrides, s);
    if (!chosen.camera && !(overrides->given[OVERRIDE_EYE] && overrides->given[OVERRIDE_TARGET]))
        frame_scene(s, overrides);
    return overrides_apply(overrides, s, why);
}

bool scene_open(const char *path, const scene_overrides *overrides, scene *s, failure *why) {
    static const scene_overrides none;
    overrides = overrides ? overrides : &none;
    scene_choices chosen;
    bool is_model = !path_is_scene_file(path);
    bool ok = is_model ? open_model(path, s, &chosen, why) : scene_file_read(path, s, &chosen, why);
    // The tilt of a model's camera belongs to its own line of sight.
    if (is_model && (overrides->given[OVERRIDE_EYE] || overrides->given[OVERRIDE_TARGET]))
        s->camera.up = d3(0, 0, 0);
    if (ok && is_model && is_too_dim(s))
        s->environment.kind = ENVIRONMENT_STUDIO;
    ok = ok && complete_scene(s, chosen, overrides, why);
    if (!ok)
        scene_free(s);
    return ok;
}
