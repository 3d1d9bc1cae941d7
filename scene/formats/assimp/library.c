#include "scene/formats/assimp/library.h"

#include <dlfcn.h>

bool assimp_open(assimp_library *library, failure *why) {
    void *handle = dlopen("libassimp.so." ASSIMP_MAJOR, RTLD_LAZY | RTLD_NODELETE);
    if (!handle)
        return FAIL(why, STATUS_INPUT,
                    "needs Assimp; install it (libassimp" ASSIMP_MAJOR " on Debian and Ubuntu): %s",
                    dlerror());
    bool complete = true;
#define FIND(name) complete &= (library->name = dlsym(handle, #name)) != NULL;
    ASSIMP_FUNCTIONS(FIND)
    dlclose(handle);
    // Its structures change between minor versions, though the library's name does not.
    if (!complete || library->aiGetVersionMinor() != ASSIMP_MINOR)
        return FAIL(why, STATUS_INPUT,
                    "needs Assimp " ASSIMP_MAJOR
                    ".%d; install that version, or build again against "
                    "the one that is installed",
                    ASSIMP_MINOR);
    return true;
}
