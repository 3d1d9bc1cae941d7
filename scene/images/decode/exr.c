// OpenEXR, through tinyexr.
#include "scene/images/decode/exr_check.h"
#include "scene/util/memory.h"

static bool fail_exr(const char *message, failure *why) {
    if (!message)
        return FAIL(why, STATUS_INPUT, "damaged or cut short");
    failure_set(why, STATUS_INPUT, "damaged, cut short or unsupported (%.*s)",
                (int)strcspn(message, "\n"), message);
    FreeEXRErrorMessage(message);
    return false;
}

// tinyexr allocates whatever a header asks for, so the header is judged first.
static bool check_header(image_source file, const EXRHeader *header, failure *why) {
    EXRBox2i window = header->data_window;
    int64_t width = (int64_t)window.max_x - window.min_x + 1;
    int64_t height = (int64_t)window.max_y - window.min_y + 1;
    size_t channels = header->num_channels > 1 ? (size_t)header->num_channels : 1;
    size_t pixel_size = (channels > 4 ? channels : 4) * sizeof(float);
    file.most_pixels /= channels;
    return (!header->tiled ||
            image_check_size(file, header->tile_size_x, header->tile_size_y, pixel_size, why)) &&
           image_check_size(file, width, height, pixel_size, why);
}

// The channel called `name`, or else the first of that name in a layer, as in "Combined.R"; or -1.
static int find_channel(const EXRHeader *header, const char *name) {
    int in_layer = -1;
    for (int i = 0; i < header->num_channels; i++) {
        const char *found = header->channels[i].name, *dot = strrchr(found, '.');
        if (header->pixel_types[i] == TINYEXR_PIXELTYPE_UINT)
            continue;
        if (strcmp(found, name) == 0)
            return i;
        if (in_layer < 0 && dot && strcmp(dot + 1, name) == 0)
            in_layer = i;
    }
    return in_layer;
}

// Gives the channels for red, green, blue and alpha, which alone may be -1.
static bool choose_channels(const EXRHeader *header, int channels[4], failure *why) {
    const char *names[] = {"R", "G", "B", "A"};
    for (int c = 0; c < 4; c++)
        channels[c] = find_channel(header, names[c]);
    if (channels[0] >= 0 && channels[1] >= 0 && channels[2] >= 0)
        return true;
    bool alone = header->num_channels == 1;
    int grey = find_channel(header, alone ? header->channels[0].name : "Y");
    channels[0] = channels[1] = channels[2] = grey;
    channels[3] = alone ? -1 : channels[3];
    return grey >= 0 || FAIL(why, STATUS_INPUT, "has no RGB or grey channels of floats");
}

// Copies a block of `width` by `height` pixels, as far as it lies within the picture.
static void copy_block(EXRTile block, size_t width, size_t height, const int channels[4],
                       image *picture) {
    size_t left = (uint32_t)block.offset_x * width, top = (uint32_t)block.offset_y * height;
    for (size_t y = 0; block.images && y < height && top + y < picture->height; y++) {
        float *row = (float *)picture->pixels + 4 * (top + y) * picture->width;
        for (size_t x = 0; x < width && left + x < picture->width; x++)
            for (size_t c = 0; c < 4; c++)
                row[4 * (left + x) + c] =
                    channels[c] < 0 ? 1.0f
                                    : ((const float *)block.images[channels[c]])[y * width + x];
    }
}

// LoadEXRFromMemory would be shorter, but it leaks when a file is damaged.
static bool decode_pixels(image_source file, EXRHeader *header, image *picture, failure *why) {
    int channels[4];
    if (!check_header(file, header, why) || !choose_channels(header, channels, why))
        return false;
    if (file.measured)
        return true;
    if (!exr_check_blocks(file, header, why))
        return false;
    // It is to read just the blocks that were checked. Their table is in this order whatever
    // theirs is, but tinyexr would turn the picture over.
    header->tile_level_mode = TINYEXR_TILE_ONE_LEVEL;
    header->chunk_count = header->line_order = 0;
    for (int i = 0; i < header->num_channels; i++)
        if (header->pixel_types[i] == TINYEXR_PIXELTYPE_HALF)
            header->requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
    EXRBox2i window = header->data_window;
    size_t plane_bytes = ((size_t)window.max_x - (size_t)window.min_x + 1) *
                         ((size_t)window.max_y - (size_t)window.min_y + 1) * sizeof(float);
    // tinyexr crashes if memory runs out. It needs the planes, and a block that may be as large.
    if (!memory_is_available(2 * plane_bytes * (size_t)header->num_channels))
        return FAIL_OUT_OF_MEMORY(why);
    EXRImage planes;
    InitEXRImage(&planes);
    planes.num_channels = header->num_channels; // or a failure would not free them
    const char *message = NULL;
    if (LoadEXRImageFromMemory(&planes, header, file.bytes, file.size, &message) != TINYEXR_SUCCESS)
        return fail_exr(message, why);
    bool ok =
        image_create(picture, (uint32_t)planes.width, (uint32_t)planes.height, PIXELS_RGBA32F, why);
    copy_block((EXRTile){.images = planes.images}, picture->width, picture->height, channels,
               picture);
    for (int i = 0; i < planes.num_tiles; i++)
        copy_block(planes.tiles[i], (size_t)header->tile_size_x, (size_t)header->tile_size_y,
                   channels, picture);
    FreeEXRImage(&planes);
    return ok;
}

bool decode_exr(image_source file, image *picture, failure *why) {
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, file.bytes, file.size) != TINYEXR_SUCCESS)
        return fail_exr(NULL, why);
    if (version.multipart || version.non_image)
        return FAIL(why, STATUS_INPUT, "multi-part and deep images are not supported");
    if (!exr_check_attributes(file, version.tiled, why))
        return false;

    EXRHeader header;
    InitEXRHeader(&header);
    const char *message = NULL;
    int result = ParseEXRHeaderFromMemory(&header, &version, file.bytes, file.size, &message);
    bool ok = result == TINYEXR_SUCCESS ? decode_pixels(file, &header, picture, why)
                                        : fail_exr(message, why);
    FreeEXRHeader(&header);
    return ok;
}
