#include "render/film/channel.h"

#include <string.h>

#define MAP_NAME(name, letters) #name,
#define MAP_LETTERS(name, letters) letters,

const char *const map_names[] = {MAP_LIST(MAP_NAME) "all", NULL};
const char *const map_letters[] = {MAP_LIST(MAP_LETTERS)};

uint32_t channel_pixel_bytes(channel which) {
    return which < MAP_COUNT         ? 4 * (uint32_t)strlen(map_letters[which])
           : which == CHANNEL_linear ? 16
                                     : 4;
}
