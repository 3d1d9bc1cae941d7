// An image file that many scenes show, as a batch's environment is. It is read once, by whichever
// thread first wants it.
#pragma once

#include <pthread.h>

#include "scene/image.h"
#include "scene/util/warnings.h"

// Starts as SHARED_IMAGE_UNREAD, and must outlast the scenes that borrow it.
typedef struct shared_image {
    pthread_mutex_t lock;
    image picture;
    warning_list warnings;
    uint64_t identity; // random and odd, so that a renderer knows it again in another scene
} shared_image;

#define SHARED_IMAGE_UNREAD                                                                        \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

// Does nothing once it has succeeded.
bool shared_image_read(shared_image *shared, const char *path, failure *why);
void shared_image_free(shared_image *shared);
