// raysmith pack: a scene and all that it uses, in one folder.
#include "scene/share/pack.h"
#include "app/cli/commands.h"
#include "scene/open/open.h"

static bool run_pack(const arguments *args, failure *why) {
    const char *folder = flag_text(args, "output");
    if (!folder)
        return FAIL(why, STATUS_USAGE, "say which folder to write, as in -o packed");
    scene s;
    if (!scene_open_unframed(args->operands[0], &args->overrides, &s, why))
        return false;
    bool ok = report_warnings(args, &s, why) && scene_pack(&s, args->operands[0], folder, why);
    scene_free(&s);
    return ok;
}

static const flag pack_flags[] = {
    {"output", "DIR", "the folder, which gets " PACKED_SCENE_NAME " and copies of its files",
     .letter = 'o'},
    {0},
};

const command pack_command = {
    .name = "pack",
    .operands = "INPUT -o DIR",
    .summary = "Collect a scene and every file that it uses into one folder",
    .min_operands = 1,
    .max_operands = 1,
    .flags = pack_flags,
    .shared_flags = FLAGS_SCENE,
    .run = run_pack,
};
