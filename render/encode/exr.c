// OpenEXR with 32-bit floats, which lose nothing.
#include "render/encode/encoders.h"

#include <stdlib.h>
#include <tinyexr.h>

// Small pictures are the ones kept in repositories. In a large one, noisy floats would shrink
// little and take longer to compress than to render.
enum {
    MOST_PIXELS_TO_COMPRESS = 512 * 512
};

// Each channel is a plane of its own. The format lists them alphabetically: A, B, G, R.
static bool encode_planes(const image *picture, float *planes, bool opaque, FILE *out,
                          failure *why) {
    size_t count = (size_t)picture->width * picture->height;
    EXRChannelInfo channels[4] = {{.name = "A"}, {.name = "B"}, {.name = "G"}, {.name = "R"}};
    int types[4];
    unsigned char *starts[4];
    for (size_t c = 0; c < 4; c++) {
        types[c] = TINYEXR_PIXELTYPE_FLOAT;
        starts[c] = (unsigned char *)(planes + c * count);
    }
    int first = opaque ? 1 : 0;
    EXRHeader header = {.num_channels = 4 - first,
                        .channels = channels + first,
                        .pixel_types = types,
                        .requested_pixel_types = types,
                        .compression_type = count <= MOST_PIXELS_TO_COMPRESS
                                                ? TINYEXR_COMPRESSIONTYPE_ZIP
                                                : TINYEXR_COMPRESSIONTYPE_NONE};
    EXRImage exr = {.num_channels = 4 - first,
                    .images = starts + first,
                    .width = (int)picture->width,
                    .height = (int)picture->height};
    unsigned char *bytes = NULL;
    const char *message = NULL;
    size_t size = SaveEXRImageToMemory(&exr, &header, &bytes, &message);
    if (size)
        fwrite(bytes, 1, size, out);
    else
        failure_set(why, STATUS_OUTPUT, "%s", message ? message : "cannot encode the picture");
    FreeEXRErrorMessage(message);
    free(bytes);
    return size > 0;
}

bool encode_exr(const image *picture, FILE *out, failure *why) {
    const float *rgba = picture->pixels;
    size_t count = (size_t)picture->width * picture->height;
    float *planes = malloc(count * 4 * sizeof *planes);
    if (!planes)
        return FAIL_OUT_OF_MEMORY(why);
    bool opaque = true;
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < 4; c++)
            planes[(3 - c) * count + i] = rgba[i * 4 + c];
        opaque &= rgba[i * 4 + 3] == 1.0f;
    }
    bool ok = encode_planes(picture, planes, opaque, out, why);
    free(planes);
    return ok;
}
