#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/sandbox.h"

const fuzz_target fuzz_targets[] = {
    {"obj", "input.obj", check_model},
    {"mtl", "input.mtl", check_library},
    {"ply", "input.ply", check_model},
    {"stl", "input.stl", check_model},
    {"off", "input.off", check_model},
    {"spz", "input.spz", check_model},
    {"3mf", "input.3mf", check_model},
    {"3mf_model", "input.model", check_3mf_model},
    {"gltf", "input.gltf", check_model}, // the content tells GLB, not the name
    {"scene", "input.json", check_scene},
    {"image", "input.image", check_image},
    {"cameras", "input.json", check_cameras},
    {"colmap_text", "input.txt", check_colmap_text},
    {"colmap_binary", "input.bin", check_colmap_binary},
    {"suite", "input.json", check_suite},
    {"command_line", "input.txt", check_command_line},
#ifdef HAS_VIEWER
    {"script", "input.txt", check_script},
#endif
#ifdef HAS_WEB
    {"messages", "input.txt", check_messages},
#endif
    {0},
};

bool fuzz_run(const fuzz_target *target, const void *bytes, size_t size) {
    setenv("RAYSMITH_LIMIT_FACTOR", "1", false); // or an input could take half of the memory
    sandbox_enter();
    sandbox_save(target->path, bytes, size);
    bool accepted = target->check(target->path);
    sandbox_leave();
    return accepted;
}

void require(bool holds, const char *cause) {
    if (holds)
        return;
    fprintf(stderr, "Broken promise: %s\n", cause);
    abort();
}

bool require_blame(bool accepted, const char *path, const failure *why) {
    require(accepted || (why->status == STATUS_INPUT && strstr(why->message, path)), why->message);
    return accepted;
}
