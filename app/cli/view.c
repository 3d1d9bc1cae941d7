// raysmith view. The viewer is loaded only now, so that other commands start without its libraries.
#include <dlfcn.h>
#include <limits.h>
#include <unistd.h>

#include "app/cli/commands.h"
#include "build_facts.h"
#include "scene/util/paths.h"

static const struct module {
    const char *file;
    bool is_built;
    const char *needs_to_build, *needs_to_run;
} modules[] = {
    [VIEWER_IN_WINDOW] =
        {"libraysmith-view.so", BUILT_WITH_VIEWER, VIEWER_NEEDS,
         "SDL2 (install libsdl2-2.0-0; `raysmith view --serve 8000` does without it)"},
    [VIEWER_IN_BROWSER] = {
        "libraysmith-web.so", BUILT_WITH_WEB,
        BUILT_WITH_VIEWER
            ? "libwebsockets and TurboJPEG; install libwebsockets-dev and libturbojpeg0-dev"
            : VIEWER_NEEDS,
        "libwebsockets and TurboJPEG"}};

// It lies beside the program in a build folder, and among the libraries once installed.
static bool find_module(const char *file, path_text *path) {
    static const char *const places[] = {".", INSTALLED_VIEWER_FOLDER};
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return false;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        *path = path_absolute(path_within(path_beside(program, places[i]).text, file).text);
        if (access(path->text, F_OK) == 0)
            return true;
    }
    return false;
}

bool viewer_load(viewer_kind kind, viewer_entry **entry, failure *why) {
    const struct module *wanted = &modules[kind];
    path_text path;
    if (!find_module(wanted->file, &path))
        return wanted->is_built ? FAIL(why, STATUS_DEVICE,
                                       "cannot load the viewer: %s is missing\nIt belongs beside "
                                       "this program, or in "
                                       "the folder " INSTALLED_VIEWER_FOLDER " from there.",
                                       wanted->file)
                                : FAIL(why, STATUS_DEVICE,
                                       "cannot load the viewer: %s is missing\nIt was left out of "
                                       "this build. It needs "
                                       "%s, and build again.",
                                       wanted->file, wanted->needs_to_build);
    // Never closed: SDL's video drivers leave threads and exit handlers behind.
    void *module = dlopen(path.text, RTLD_NOW);
    *entry = module ? (viewer_entry *)dlsym(module, "viewer_run") : NULL;
    return *entry || FAIL(why, STATUS_DEVICE,
                          "cannot load the viewer: %s\nIt needs %s, and a %s from the same build "
                          "as this program.",
                          dlerror(), wanted->needs_to_run, wanted->file);
}

static bool run_view(const arguments *args, failure *why) {
    bool serves = flag_text(args, "serve");
    if (!serves && flag_text(args, "listen"))
        return FAIL(why, STATUS_USAGE, "--listen needs --serve");
    viewer_entry *run;
    return viewer_load(serves ? VIEWER_IN_BROWSER : VIEWER_IN_WINDOW, &run, why) && run(args, why);
}

static const flag view_flags[] = {
    {"serve", "PORT", .help = "show it in a browser, and need no display; 0 takes a free port"},
    {"listen", "ADDRESS", .help = "where to serve, unencrypted (default 127.0.0.1)"},
    {"script", "FILE", .help = "replay input and editor commands; - reads standard input"},
    {0},
};

const command view_command = {
    .name = "view",
    .operands = "[INPUT]",
    .summary = "Build and look at a scene in a window or a browser",
    .max_operands = 1,
    .flags = view_flags,
    .shared_flags = FLAGS_SCENE | FLAGS_DEVICE,
    .run = run_view,
};
