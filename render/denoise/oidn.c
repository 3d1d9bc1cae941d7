#include "render/denoise/oidn.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scene/util/paths.h"

#define LIBRARY_NAME "libOpenImageDenoise.so.2"
#define RUNTIME_NAME "libstdc++.so.6"

// A bare name leaves the search to the system.
static void locate_library(char path[PATH_MAX]) {
    const char *named = getenv("RAYSMITH_OIDN"), *conda = getenv("CONDA_PREFIX");
    snprintf(path, PATH_MAX, "%s/lib/" LIBRARY_NAME, conda ? conda : "");
    if (named && *named)
        snprintf(path, PATH_MAX, "%s", named);
    else if (!conda || access(path, F_OK) != 0)
        snprintf(path, PATH_MAX, LIBRARY_NAME);
}

bool oidn_find_newer_runtime(char path[PATH_MAX]) {
    char library[PATH_MAX], ours[PATH_MAX];
    locate_library(library);
    void *loaded = strchr(library, '/') ? dlopen(RUNTIME_NAME, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    struct link_map *entry = NULL;
    // Each is a link to a file that is named for its whole version.
    return loaded && dlinfo(loaded, RTLD_DI_LINKMAP, &entry) == 0 &&
           realpath(entry->l_name, ours) &&
           realpath(path_beside(library, RUNTIME_NAME).text, path) &&
           strverscmp(strrchr(path, '/'), strrchr(ours, '/')) > 0;
}

bool oidn_load(oidn_library *loaded, failure *why) {
    char path[PATH_MAX];
    locate_library(path);
    // Never closed, since its threads outlive its devices.
    void *library = dlopen(path, RTLD_NOW);
    bool found = library;
#define FIND(result, name, parameters)                                                             \
    found = found && (*(void **)&loaded->name = dlsym(library, "oidn" #name));
    OIDN_FUNCTIONS(FIND)
    return found || FAIL(why, STATUS_DEVICE,
                         "denoising needs Open Image Denoise 2 (%s)\n"
                         "Get it from openimagedenoise.org or with `pip install pyoidn`, and set "
                         "RAYSMITH_OIDN to the path of " LIBRARY_NAME ".\n"
                         "`conda install -c conda-forge openimagedenoise` needs no path while its "
                         "environment is active, but cannot use a GPU.",
                         dlerror());
}
