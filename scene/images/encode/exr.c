// OpenEXR with 32-bit values, which lose nothing.
#include "scene/images/encode/encoders.h"

#include <stdlib.h>
#include <tinyexr.h>

#include "scene/util/memory.h"

enum {
    // Small pictures are the ones kept in repositories. In a large one, noisy floats would shrink
    // little and take longer to compress than to render.
    MOST_PIXELS_TO_COMPRESS = 512 * 512,
    MOST_CHANNELS = 32
};

// One value of each pixel, where it lies among the others.
typedef struct channel {
    EXRChannelInfo info;
    const uint32_t *first;
    size_t stride;
} channel;

typedef struct channel_list {
    channel items[MOST_CHANNELS];
    int count;
} channel_list;

static void add_channels(channel_list *list, const pixel_map *map) {
    for (size_t c = 0; map->letters[c] && list->count < MOST_CHANNELS; c++) {
        channel *added = &list->items[list->count++];
        *added =
            (channel){.first = (const uint32_t *)map->values + c, .stride = map->channel_count};
        added->info.pixel_type = map->is_integer ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT;
        snprintf(added->info.name, sizeof added->info.name, "%s%s%c", map->name,
                 *map->name ? "." : "", map->letters[c]);
    }
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const channel *)a)->info.name, ((const channel *)b)->info.name);
}

// Each channel becomes a plane of its own.
static bool encode_planes(const image *picture, const channel_list *list, uint32_t *planes,
                          encoded_image *out, failure *why) {
    size_t count = (size_t)picture->width * picture->height;
    EXRChannelInfo infos[MOST_CHANNELS];
    int types[MOST_CHANNELS];
    unsigned char *starts[MOST_CHANNELS];
    for (int c = 0; c < list->count; c++, planes += count) {
        const channel *source = &list->items[c];
        infos[c] = source->info;
        types[c] = source->info.pixel_type;
        starts[c] = (unsigned char *)planes;
        for (size_t i = 0; i < count; i++)
            memcpy(&planes[i], &source->first[i * source->stride], sizeof *planes);
    }
    EXRHeader header = {.num_channels = list->count,
                        .channels = infos,
                        .pixel_types = types,
                        .requested_pixel_types = types,
                        .compression_type = count <= MOST_PIXELS_TO_COMPRESS
                                                ? TINYEXR_COMPRESSIONTYPE_ZIP
                                                : TINYEXR_COMPRESSIONTYPE_NONE};
    EXRImage exr = {.num_channels = list->count,
                    .images = starts,
                    .width = (int)picture->width,
                    .height = (int)picture->height};
    unsigned char *bytes = NULL;
    const char *message = NULL;
    size_t size = SaveEXRImageToMemory(&exr, &header, &bytes, &message);
    *out = (encoded_image){(char *)bytes, size};
    if (!size)
        failure_set(why, STATUS_OUTPUT, "%s", message ? message : "cannot encode the picture");
    FreeEXRErrorMessage(message);
    return size > 0;
}

bool encode_exr_layers(const image *picture, const pixel_map *layers, size_t layer_count,
                       encoded_image *out, failure *why) {
    const float *rgba = picture->pixels;
    size_t count = (size_t)picture->width * picture->height;
    bool opaque = !picture->keeps_alpha;
    for (size_t i = 0; i < count; i++)
        opaque &= rgba[i * 4 + 3] == 1.0f;
    channel_list list = {0};
    add_channels(&list, &(pixel_map){"", opaque ? "RGB" : "RGBA", 4, false, rgba});
    for (size_t i = 0; i < layer_count; i++)
        add_channels(&list, &layers[i]);
    // The format lists channels alphabetically.
    qsort(list.items, (size_t)list.count, sizeof *list.items, compare_names);
    size_t bytes = (count * (size_t)list.count + 1) * sizeof(uint32_t);
    uint32_t *planes = malloc(bytes);
    // tinyexr crashes if memory runs out, and copies the planes up to three times.
    bool ok = planes && memory_is_available(3 * bytes)
                  ? encode_planes(picture, &list, planes, out, why)
                  : FAIL_OUT_OF_MEMORY(why);
    free(planes);
    return ok;
}

bool encode_exr(const image *picture, encoded_image *out, failure *why) {
    return encode_exr_layers(picture, NULL, 0, out, why);
}
