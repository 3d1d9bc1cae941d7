// Takes the place of this folder's other files in a build without Assimp.
#include "scene/assimp/assimp.h"

static bool refuse(failure *why) {
    return FAIL(why, STATUS_INPUT,
                "needs Assimp, which this build lacks; install it (libassimp-dev on Debian and "
                "Ubuntu) and build again");
}

bool assimp_read(const char *path, file_contents file, model *loaded, failure *why) {
    (void)path, (void)file, (void)loaded;
    return refuse(why);
}

bool assimp_decode_draco(const draco_mesh *compressed, failure *why) {
    (void)compressed;
    return refuse(why);
}
