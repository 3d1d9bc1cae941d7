#include "scene/image.h"

#include <inttypes.h>
#include <stdlib.h>

#include "scene/limits.h"

bool image_check_limits(int64_t width, int64_t height, failure *why) {
    if (width < 1 || height < 1)
        return FAIL(why, STATUS_INPUT, "a size of %" PRId64 "x%" PRId64 " holds no pixels", width,
                    height);
    if (width > MAX_TEXTURE_SIDE || height > MAX_TEXTURE_SIDE || width * height > MAX_IMAGE_PIXELS)
        return FAIL_AS(FAILURE_TOO_LARGE, why,
                       "a size of %" PRId64 "x%" PRId64
                       " is past the limit of %d a side or %d pixels",
                       width, height, MAX_TEXTURE_SIDE, MAX_IMAGE_PIXELS);
    return true;
}

bool image_create(image *picture, uint32_t width, uint32_t height, pixel_format format,
                  failure *why) {
    *picture = (image){0};
    if (!image_check_limits(width, height, why))
        return false;
    image made = {width, height, .format = format};
    made.pixels = calloc(image_byte_count(&made), 1);
    if (!made.pixels)
        return FAIL_OUT_OF_MEMORY(why);
    *picture = made;
    return true;
}

void image_free(image *picture) {
    free(picture->pixels);
    *picture = (image){0};
}

size_t image_byte_count(const image *picture) {
    size_t pixel_size = picture->format == PIXELS_RGBA8 ? 4 : 4 * sizeof(float);
    return (size_t)picture->width * picture->height * pixel_size;
}
