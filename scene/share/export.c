#include "scene/share/export.h"

#include "scene/file/schema.h"
#include "scene/open/darkness.h"
#include "scene/open/in_use.h"
#include "scene/open/missing.h"
#include "scene/share/glb/parts.h"
#include "scene/space/placement.h"
#include "scene/util/files.h"
#include "scene/util/paths.h"

// A GLB with no light of its own gets the studio again when it is opened.
static void warn_of_environment(glb *g) {
    const environment *sky = &g->s->environment;
    bool is_implied = sky->kind == ENVIRONMENT_STUDIO && sky->intensity == 1 &&
                      sky->rotation == 0 && scene_glows_too_little(g->s) &&
                      !scene_take_census(g->s).lights;
    if (sky->kind != ENVIRONMENT_NONE && !is_implied)
        warn(g->warnings, "the environment (%s) is left out, since glTF has none",
             environment_names[sky->kind]);
}

// Other settings say only how a picture is made, which nobody expects of a model.
static void warn_of_settings(glb *g) {
    static const setting_key scenery[] = {SETTING_background, SETTING_background_blur,
                                          SETTING_ground, SETTING_clay, SETTING_wireframe};
    render_settings plain = settings_default();
    for (size_t i = 0; i < COUNT_OF(scenery); i++)
        if (field_differs(&render_fields[scenery[i]], &g->s->settings, &plain))
            warn(g->warnings, "the setting \"%s\" is left out, since glTF has nothing like it",
                 render_fields[scenery[i]].key);
}

// Cameras come first, since readers take the first that they meet.
static void add_scene(glb *g) {
    uint32_t root = NO_INDEX;
    if (g->s->up == UP_Z)
        root = glb_add_placed_node(g, NO_INDEX, "Z up", affine_z_up_to_y_up());
    if (g->s->up == UP_MINUS_Y)
        root = glb_add_placed_node(g, NO_INDEX, "Y down",
                                   (affine){.x = {1, 0, 0}, .y = {0, -1, 0}, .z = {0, 0, -1}});
    if (!g->s->awaits_framing)
        glb_add_cameras(g, root);
    glb_add_objects(g, root);
    glb_add_animations(g);
    warn_of_environment(g);
    warn_of_settings(g);
}

// Every scene has a camera, so only named ones count as something to hand over.
static bool holds_only_splats(const glb *g) {
    return g->splat_source && !json_object_get(g->root, "meshes") &&
           !scene_take_census(g->s).lights && !g->s->cameras.count;
}

bool export_check_name(const char *path, failure *why) {
    return path_has_extension(path, ".glb") ||
           FAIL(why, STATUS_USAGE, "%s: an export's name must end in .glb", path);
}

bool scene_export(const scene *s, const char *path, bool is_strict, warning_list *warnings,
                  failure *why) {
    if (!export_check_name(path, why) || !check_output_spares(path, NULL, s, why) ||
        !scene_check_whole(s, why) || !file_check_writable(path, why))
        return false;
    scene still = scene_at_rest(s);
    uint32_t earlier = warnings->count;
    glb g = glb_begin(&still, warnings, why);
    add_scene(&g);
    bool ok = !g.failed || FAIL_IN(why, "%s: cannot write", path);
    if (ok && holds_only_splats(&g))
        ok = FAIL(why, STATUS_INPUT,
                  "%s: there is nothing to export but Gaussian splats, which are left out of a GLB",
                  g.splat_source);
    if (ok && is_strict && warnings->count > earlier)
        ok = FAIL(why, STATUS_INPUT,
                  "%s: would lose part of the scene, which --strict does not allow", path);
    ok = ok && glb_write(&g, path, why);
    glb_free(&g);
    return ok;
}
