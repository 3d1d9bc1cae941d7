#include "scene/open/look.h"

#include "scene/open/darkness.h"
#include "scene/open/lamplight.h"
#include "scene/space/placement.h"
#include "scene/space/view.h"

#define LUMENS_PER_WATT 683.0
// Irradiances: above the first, even dark colours burn out; between the others, white is well lit.
#define GLARING 16.0
#define LEAST_WELL_LIT 1.0
#define MOST_WELL_LIT (2 * M_PI)
#define LEAST_SEEN 0.05 // a radiance that shows as 63 of 255

// glTF's lights are in candela and lux. Undoing that gives the picture that the author saw in
// Blender, wherever that was well lit.
static float exposure_for(double irradiance) {
    double wanted = fmin(fmax(irradiance / LUMENS_PER_WATT, LEAST_WELL_LIT), MOST_WELL_LIT);
    return (float)fmax(log2(wanted / irradiance), -MAX_EXPOSURE);
}

static bool keeps_its_colors(void *context, const placement *placed) {
    const scene *s = context;
    return placed->kind == PLACED_LIGHT ||
           (s->materials.items[placed->material].values.flags & MATERIAL_UNLIT);
}

// From the model's own camera or the usual corner, so that every view of it gets the same look.
static lamplight measure_from_first_view(const scene *s, bool has_camera) {
    scene viewed = *s; // a shallow copy, whose camera alone changes
    if (!has_camera) {
        camera_look_from_corner(&viewed.camera, s->up);
        camera_frame(&viewed.camera, s->up, scene_rough_bounds(s, 0, s->objects.count), 1);
    }
    return scene_measure_lamplight(&viewed);
}

render_settings scene_choose_look(scene *s, bool has_camera, look_rule rule,
                                  render_settings defaults) {
    bool lights_suffice = scene_take_census(s).lights > 0;
    if (rule == LOOK_AUTO && scene_visit(s, 0, s->objects.count, keeps_its_colors, s)) {
        defaults.tonemap = TONEMAP_NONE;
    } else if (rule == LOOK_AUTO && lights_suffice) {
        lamplight found = measure_from_first_view(s, has_camera);
        if (found.irradiance > GLARING)
            defaults.exposure += exposure_for(found.irradiance);
        lights_suffice = found.irradiance > GLARING || found.seen >= LEAST_SEEN;
    }
    if (!lights_suffice && scene_glows_too_little(s))
        s->environment.kind = ENVIRONMENT_STUDIO;
    return defaults;
}
