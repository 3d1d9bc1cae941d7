// raysmith export: a scene as one GLB, for other programs.
#include "scene/share/export.h"
#include "app/cli/commands.h"
#include "scene/file/scene_file.h"
#include "scene/open/open.h"

// A mesh file that is only converted is not given a camera.
static bool open_input(const char *path, const scene_overrides *overrides, scene *s, failure *why) {
    return path_is_scene_file(path) || overrides->settings.given[SETTING_fov]
               ? scene_open(path, overrides, s, why)
               : scene_open_unframed(path, overrides, s, why);
}

static bool run_export(const arguments *args, failure *why) {
    const char *output = flag_text(args, "output");
    if (!output)
        return FAIL(why, STATUS_USAGE, "say which file to write, as in -o scene.glb");
    scene s;
    if (!export_check_name(output, why) ||
        !open_input(args->operands[0], &args->overrides, &s, why))
        return false;
    warning_list losses = {0};
    bool ok = report_warnings(args, &s, why) &&
              scene_export(&s, output, flag_text(args, "strict"), &losses, why);
    print_warnings(&losses);
    warnings_free(&losses);
    scene_free(&s);
    return ok;
}

static const flag export_flags[] = {
    {"output", "FILE", "the .glb to write", .letter = 'o'},
    {0},
};

const command export_command = {
    .name = "export",
    .operands = "INPUT -o FILE",
    .summary = "Write a scene or mesh file as a GLB, for Blender and other programs",
    .min_operands = 1,
    .max_operands = 1,
    .flags = export_flags,
    .shared_flags = FLAGS_SCENE,
    .run = run_export,
};
