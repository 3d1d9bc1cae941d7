#include "scene/share/glb/parts.h"

#define MOST_CONE_DEGREES 90.0f

static void set_cone(glb *g, json_t *added, const char *name, const light *source) {
    if (source->angle > MOST_CONE_DEGREES)
        warn(g->warnings, "%s: its cone is narrowed to 90 degrees, which is glTF's widest", name);
    // glTF wants 0 <= inner < outer.
    double outer = radians(clampf(source->angle, 1e-3f, MOST_CONE_DEGREES));
    double inner = fmin(radians(source->inner_angle), outer * (1 - 1e-6));
    glb_set(g, added, "spot",
            json_pack("{sf sf}", "innerConeAngle", inner, "outerConeAngle", outer));
}

static void keep_size(glb *g, json_t *added, const char *name, const char *key, float value) {
    if (value == 0.0f)
        return;
    glb_set(g, glb_own_extras(g, added), key, json_real(value));
    warn(g->warnings,
         "%s: glTF's lights have no size, so its \"%s\" softens shadows only in raysmith", name,
         key);
}

void glb_add_light(glb *g, uint32_t parent, const char *name, affine transform,
                   const light *source) {
    static const char *const types[] = {
        [LIGHT_POINT] = "point", [LIGHT_SPOT] = "spot", [LIGHT_SUN] = "directional"};
    float excess = maxf(v3_largest(source->color), 1.0f); // glTF's colours end at 1
    vec3 color = v3(source->color.x / excess, source->color.y / excess, source->color.z / excess);
    json_t *added = json_pack("{ss so sf}", "type", types[source->kind], "color",
                              json_of_vec3(color), "intensity", (double)source->intensity * excess);
    glb_set_text(g, added, "name", name);
    if (source->kind == LIGHT_SPOT)
        set_cone(g, added, name, source);
    if (source->kind == LIGHT_SUN)
        keep_size(g, added, name, "angle", source->angle);
    else
        keep_size(g, added, name, "radius", source->radius);
    uint32_t index =
        glb_append(g, glb_extension(g, g->root, "KHR_lights_punctual"), "lights", added);
    // Ours shine along -y, and glTF's along -z.
    uint32_t node =
        glb_add_placed_node(g, parent, name, affine_multiply(transform, affine_z_up_to_y_up()));
    glb_set(g, glb_extension(g, glb_node(g, node), "KHR_lights_punctual"), "light",
            json_integer(index));
}
