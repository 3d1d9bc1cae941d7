// OpenEXR, through tinyexr.
#include <tinyexr.h>

#include "scene/images/decoders.h"

static bool fail_exr(const char *message, failure *why) {
    if (!message)
        return FAIL(why, STATUS_INPUT, "damaged or cut short");
    failure_set(why, STATUS_INPUT, "damaged, cut short or unsupported (%.*s)",
                (int)strcspn(message, "\n"), message);
    FreeEXRErrorMessage(message);
    return false;
}

// tinyexr allocates whatever a header asks for, so the header is judged first.
static bool check_header(encoded_image file, const EXRHeader *header, failure *why) {
    EXRBox2i window = header->data_window;
    file.most_pixels /= header->num_channels > 1 ? (size_t)header->num_channels : 1;
    if (header->tiled && !image_check_size(file, header->tile_size_x, header->tile_size_y, why))
        return false;
    return image_check_size(file, (int64_t)window.max_x - window.min_x + 1,
                            (int64_t)window.max_y - window.min_y + 1, why);
}

bool decode_exr(encoded_image file, image *picture, failure *why) {
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, file.bytes, file.size) != TINYEXR_SUCCESS)
        return fail_exr(NULL, why);
    if (version.multipart || version.non_image)
        return FAIL(why, STATUS_INPUT, "multi-part and deep images are not supported");

    EXRHeader header;
    InitEXRHeader(&header);
    const char *message = NULL;
    int result = ParseEXRHeaderFromMemory(&header, &version, file.bytes, file.size, &message);
    bool ok = result == TINYEXR_SUCCESS ? check_header(file, &header, why) : fail_exr(message, why);
    bool grey = header.num_channels == 1;
    FreeEXRHeader(&header);
    if (!ok)
        return false;

    float *values = NULL;
    int width, height;
    result = LoadEXRFromMemory(&values, &width, &height, file.bytes, file.size, &message);
    if (result != TINYEXR_SUCCESS)
        return fail_exr(message, why);
    *picture = (image){(uint32_t)width, (uint32_t)height, PIXELS_RGBA32F, values};
    // tinyexr copies a lone channel into alpha too.
    for (size_t i = 0; grey && i < (size_t)width * (size_t)height; i++)
        values[4 * i + 3] = 1.0f;
    return true;
}
