#include "render/film/channel.h"

#include <string.h>

#define MAP_NAME(name, letters, type) #name,
#define MAP_LETTERS(name, letters, type) letters,
#define MAP_TYPE(name, letters, type) NUMBER_##type,

const char *const map_names[] = {MAP_LIST(MAP_NAME) "all", "labels", NULL};
const char *const map_letters[] = {MAP_LIST(MAP_LETTERS)};

array_layout channel_layout(channel which) {
    static const number_type map_types[] = {MAP_LIST(MAP_TYPE)};
    if (which == CHANNEL_linear || which == CHANNEL_display)
        return dense_layout(which == CHANNEL_linear ? NUMBER_FLOAT32 : NUMBER_UINT8, 4);
    if (which == CHANNEL_triangle)
        return dense_layout(NUMBER_INT32, 1);
    if (which == CHANNEL_barycentric)
        return dense_layout(NUMBER_FLOAT32, 3);
    return dense_layout(map_types[which], (uint32_t)strlen(map_letters[which]));
}

uint32_t channel_pixel_bytes(channel which) {
    array_layout layout = channel_layout(which);
    return (uint32_t)layout_row_bytes(&layout);
}
