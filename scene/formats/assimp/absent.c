// Stands in for the files that need Assimp's headers, in a build without them.
#include "scene/formats/readers.h"

bool assimp_read(const char *path, file_contents file, model *loaded, failure *why) {
    (void)path, (void)file, (void)loaded;
    return FAIL(why, STATUS_INPUT,
                "needs Assimp, which this build lacks; install it (libassimp-dev on Debian and "
                "Ubuntu) and build again");
}
