#include "scene/images/decode/decoders.h"

#include <stdio.h>
#include <zlib.h>

#include "scene/expansion.h"

bool decoder_check_size(image_source file, int64_t width, int64_t height, pixel_format format,
                        failure *why) {
    if (!image_check_limits(width, height, why))
        return false;
    size_t bytes = (size_t)(width * height) * pixel_byte_count(format);
    if (file.measured)
        *file.measured = bytes;
    return check_room("the image", DECODED_BASE_BYTES, (double)file.size, (double)bytes, why);
}

bool decoder_begin(image_source file, int64_t width, int64_t height, pixel_format format,
                   image *picture, failure *why) {
    return decoder_check_size(file, width, height, format, why) &&
           (file.measured || image_create(picture, (uint32_t)width, (uint32_t)height, format, why));
}

void decoder_note_primaries(image *picture, const double xy[8]) {
    static const double srgb[8] = {0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290};
    bool differs = false;
    for (int i = 0; i < 8; i++)
        differs |= fabs(xy[i] - srgb[i]) > 0.002;
    size_t used = strlen(picture->color_space);
    if (differs)
        snprintf(picture->color_space + used, sizeof picture->color_space - used,
                 "%sprimaries %.2f,%.2f %.2f,%.2f %.2f,%.2f, white %.3f,%.3f", used ? ", " : "",
                 xy[0], xy[1], xy[2], xy[3], xy[4], xy[5], xy[6], xy[7]);
}

// There are many profiles for sRGB, and all say so in their description: in ASCII, or in UTF-16.
void decoder_note_profile(image *picture, const void *profile, size_t size) {
    if (!memmem(profile, size, "sRGB", 4) && !memmem(profile, size, "s\0R\0G\0B", 7))
        snprintf(picture->color_space, sizeof picture->color_space,
                 "the ICC profile with checksum %08lx", crc32_z(0, profile, size));
}
