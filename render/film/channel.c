#include "render/film/channel.h"

#include <string.h>

#define MAP_NAME(name, letters) #name,
#define MAP_LETTERS(name, letters) letters,

const char *const map_names[] = {MAP_LIST(MAP_NAME) "all", NULL};
const char *const map_letters[] = {MAP_LIST(MAP_LETTERS)};

array_layout channel_layout(channel which) {
    if (which == CHANNEL_linear || which == CHANNEL_display)
        return dense_layout(which == CHANNEL_linear ? NUMBER_FLOAT32 : NUMBER_UINT8, 4);
    if (which == CHANNEL_id || which == CHANNEL_object || which == CHANNEL_triangle)
        return dense_layout(NUMBER_INT32, 1);
    return dense_layout(NUMBER_FLOAT32,
                        which == CHANNEL_barycentric ? 3 : (uint32_t)strlen(map_letters[which]));
}

uint32_t channel_pixel_bytes(channel which) {
    array_layout layout = channel_layout(which);
    return (uint32_t)layout_row_bytes(&layout);
}
