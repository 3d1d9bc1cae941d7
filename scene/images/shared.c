#include "scene/images/shared.h"

#include <unistd.h>

#include "scene/images/read.h"

bool shared_image_read(shared_image *shared, const char *path, failure *why) {
    pthread_mutex_lock(&shared->lock);
    if (!shared->identity && image_read(path, &shared->picture, why)) {
        image_ready_for_rendering(path, &shared->picture, &shared->warnings);
        (void)!getentropy(&shared->identity, sizeof shared->identity);
        shared->identity |= 1;
    }
    bool ok = shared->identity;
    pthread_mutex_unlock(&shared->lock);
    return ok;
}

void shared_image_free(shared_image *shared) {
    image_free(&shared->picture);
    warnings_free(&shared->warnings);
}
