// raysmith view. The viewer is loaded only now, so that other commands start where SDL2 is absent.
#include <dlfcn.h>
#include <limits.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "build_facts.h"
#include "scene/util/files.h"

// It lies beside the program in a build folder, and among the libraries once installed.
static bool find_module(path_text *path) {
    static const char *const places[] = {VIEWER_MODULE, INSTALLED_VIEWER_FOLDER "/" VIEWER_MODULE};
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return false;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        *path = path_beside(program, places[i]);
        if (access(path->text, F_OK) == 0)
            return true;
    }
    return false;
}

bool viewer_load(viewer_entry **entry, failure *why) {
    path_text path;
    if (!find_module(&path))
        return FAIL(why, STATUS_DEVICE, "cannot load the viewer: " VIEWER_MODULE " is missing\n%s",
                    BUILT_WITH_VIEWER ? "It belongs beside this program, or in "
                                        "the folder " INSTALLED_VIEWER_FOLDER " from there."
                                      : "It was left out of this build. It needs " VIEWER_NEEDS
                                        ", and build again.");
    // Never closed: SDL's video drivers leave threads and exit handlers behind.
    void *module = dlopen(path.text, RTLD_NOW);
    *entry = module ? (viewer_entry *)dlsym(module, "viewer_run") : NULL;
    return *entry || FAIL(why, STATUS_DEVICE,
                          "cannot load the viewer: %s\nIt needs SDL2 (install libsdl2-2.0-0), and "
                          "a " VIEWER_MODULE " from the same build as this program.",
                          dlerror());
}

static bool run_view(const arguments *args, failure *why) {
    viewer_entry *run;
    return viewer_load(&run, why) && run(args, why);
}

static const flag view_flags[] = {
    {"script", "FILE", .help = "replay input and editor commands; - reads standard input"},
    {0},
};

const command view_command = {
    .name = "view",
    .operands = "[INPUT]",
    .summary = "Build and look at a scene in a window",
    .max_operands = 1,
    .flags = view_flags,
    .shared_flags = FLAGS_SCENE | FLAGS_DEVICE,
    .run = run_view,
};
