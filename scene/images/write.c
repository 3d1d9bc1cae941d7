#include "scene/images/write.h"

#include <limits.h>

#include "scene/images/encode/encoders.h"
#include "scene/util/array.h"
#include "scene/util/files.h"
#include "scene/util/paths.h"

typedef struct file_format {
    const char *extension;
    pixel_format pixels;
    bool (*encode)(const image *picture, encoded_image *out, failure *why);
} file_format;

static const file_format FORMATS[] = {
    {".png", PIXELS_RGBA8, encode_png},   {".jpg", PIXELS_RGBA8, encode_jpeg},
    {".jpeg", PIXELS_RGBA8, encode_jpeg}, {".pfm", PIXELS_RGBA32F, encode_pfm},
    {".exr", PIXELS_RGBA32F, encode_exr}, {".hdr", PIXELS_RGBA32F, encode_hdr},
};

static const file_format *find_format(const char *path, failure *why) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (path_has_extension(path, FORMATS[i].extension))
            return &FORMATS[i];
    failure_set(why, STATUS_USAGE, "%s: unknown image type; use .png, .jpg, .pfm, .exr or .hdr",
                path);
    return NULL;
}

bool image_file_pixels(const char *path, pixel_format *format, failure *why) {
    const file_format *found = find_format(path, why);
    if (found)
        *format = found->pixels;
    return found != NULL;
}

// Puts the file's name in front of an encoder's failure, and frees what it left. Returns false.
static bool fail_encoding(const char *name, encoded_image *encoded, failure *why) {
    free(encoded->bytes);
    *encoded = (encoded_image){0};
    why->status = STATUS_OUTPUT;
    return FAIL_IN(why, "%s", name);
}

bool image_encode(const char *name, const image *picture, encoded_image *encoded, failure *why) {
    *encoded = (encoded_image){0};
    const file_format *format = find_format(name, why);
    if (!format)
        return false;
    if (picture->format != format->pixels)
        return FAIL(why, STATUS_OUTPUT, "%s: this format takes %s pixels", name,
                    format->pixels == PIXELS_RGBA8 ? "8-bit" : "floating-point");
    // The libraries count a picture's channels in ints.
    uint64_t pixel_count = (uint64_t)picture->width * picture->height;
    if (pixel_count == 0 || pixel_count > INT_MAX / 5)
        return FAIL(why, STATUS_OUTPUT, "%s: cannot write a picture of %ux%u", name, picture->width,
                    picture->height);
    return format->encode(picture, encoded, why) || fail_encoding(name, encoded, why);
}

// Frees `encoded`.
static bool add_encoded(file_set *set, const char *path, encoded_image encoded, failure *why) {
    bool ok = file_set_add(set, path, encoded.bytes, encoded.size, why);
    free(encoded.bytes);
    return ok;
}

bool image_write_layers(file_set *set, const char *path, const image *picture,
                        const pixel_map *layers, size_t layer_count, failure *why) {
    encoded_image encoded = {0};
    if (!layer_count)
        return image_encode(path, picture, &encoded, why) && add_encoded(set, path, encoded, why);
    return encode_exr_layers(picture, layers, layer_count, &encoded, why)
               ? add_encoded(set, path, encoded, why)
               : fail_encoding(path, &encoded, why);
}

bool image_write(const char *path, const image *picture, failure *why) {
    file_set one = {0};
    return file_set_finish(&one, image_write_layers(&one, path, picture, NULL, 0, why), why);
}

bool pixel_map_write(file_set *set, const char *path, const pixel_map *map, uint32_t width,
                     uint32_t height, failure *why) {
    encoded_image encoded = {0};
    return encode_npy(map, width, height, &encoded, why) ? add_encoded(set, path, encoded, why)
                                                         : fail_encoding(path, &encoded, why);
}
