// raysmith view. The viewer is loaded only now, so that other commands start where SDL2 is absent.
#include <dlfcn.h>

#include "app/commands.h"
#include "app/viewer/module.h"

static bool run_view(const arguments *args, failure *why) {
    // Never closed: SDL's video drivers leave threads and exit handlers behind.
    void *module = dlopen("libraysmith-view.so", RTLD_NOW);
    viewer_entry *run = module ? (viewer_entry *)dlsym(module, "viewer_run") : NULL;
    if (run)
        return run(args, why);
    const char *cause = dlerror();
    bool is_absent = strncmp(cause, "libraysmith-view.so", strlen("libraysmith-view.so")) == 0;
    return FAIL(why, STATUS_DEVICE, "cannot load the viewer: %s\n%s", cause,
                is_absent ? "It is built only where SDL2 and Dear ImGui are found: install "
                            "libsdl2-dev and libimgui-dev, and build again."
                          : "It needs SDL2 (install libsdl2-2.0-0), and a libraysmith-view.so from "
                            "the same build as this program.");
}

static const flag view_flags[] = {
    {"script", "FILE", "replay input and editor commands; - reads standard input", 0},
    {0},
};

const command view_command = {
    .name = "view",
    .operands = "[INPUT]",
    .summary = "build and look at a scene in a window",
    .max_operands = 1,
    .flags = view_flags,
    .shared_flags = FLAGS_SCENE | FLAGS_DEVICE,
    .run = run_view,
};
