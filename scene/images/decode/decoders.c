#include "scene/images/decode/decoders.h"

#include <inttypes.h>

#include "scene/expansion.h"

bool image_check_size(image_source file, int64_t width, int64_t height, size_t pixel_size,
                      failure *why) {
    if (!image_check_limits(width, height, why))
        return false;
    if ((size_t)(width * height) > file.most_pixels)
        return FAIL(why, STATUS_INPUT,
                    "cut short: %zu bytes cannot hold %" PRId64 "x%" PRId64 " pixels", file.size,
                    width, height);
    size_t bytes = (size_t)(width * height) * pixel_size;
    if (file.measured)
        *file.measured = bytes;
    return check_expansion("the image", DECODED_BASE_BYTES, (double)file.size, (double)bytes, why);
}
