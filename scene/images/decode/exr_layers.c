#include "scene/images/decode/exr_layers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "scene/util/array.h"

// How surely a layer is the picture.
typedef enum layer_rank {
    RANK_NONE,
    RANK_GREY,
    RANK_COLOR,
    RANK_PICTURE, // a name that renderers give it
    RANK_MAIN     // no name, or that of Blender's finished picture
} layer_rank;

static const char *last_word(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

static size_t prefix_length(const exr_channel *channel) {
    return (size_t)(last_word(channel->name) - channel->name);
}

static int compare_layers(const void *left, const void *right) {
    const exr_channel *a = left, *b = right;
    if (a->part != b->part)
        return a->part - b->part;
    if (prefix_length(a) != prefix_length(b))
        return prefix_length(a) < prefix_length(b) ? -1 : 1;
    return strncmp(a->name, b->name, prefix_length(a));
}

static const char *find(const exr_channel *first, size_t count, const char *letter,
                        const char *word) {
    for (const exr_channel *channel = first; channel < first + count; channel++)
        if (strcasecmp(last_word(channel->name), letter) == 0 ||
            strcasecmp(last_word(channel->name), word) == 0)
            return channel->name;
    return NULL;
}

static exr_layer gather(const exr_channel *first, size_t count) {
    exr_layer layer = {
        .part = first->part,
        .channels = {find(first, count, "R", "red"), find(first, count, "G", "green"),
                     find(first, count, "B", "blue"), find(first, count, "A", "alpha")}};
    if (layer.channels[0] && layer.channels[1] && layer.channels[2])
        return layer;
    const char *grey = find(first, count, "X", "") ? NULL : find(first, count, "Y", "luminance");
    return (exr_layer){
        first->part,
        {count == 1 ? first->name : grey, [3] = count == 1 ? NULL : layer.channels[3]},
        grey && !prefix_length(first) && find(first, count, "RY", "BY")};
}

static layer_rank rank_of(const exr_layer *layer, const char *name) {
    static const char *const usual[] = {"Combined", "beauty", "rgba", "rgb", "color", "image", "C"};
    if (!layer->channels[0])
        return RANK_NONE;
    if (!layer->channels[1] && strcmp(layer->channels[0], "Y") != 0)
        return RANK_GREY;
    if (!*name || strcmp(name, "Composite.Combined") == 0)
        return RANK_MAIN;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strcasecmp(last_word(name), usual[i]) == 0)
            return RANK_PICTURE;
    return layer->channels[1] ? RANK_COLOR : RANK_GREY;
}

bool exr_choose_layer(exr_channel *channels, size_t count, exr_layer *chosen, failure *why) {
    if (count)
        qsort(channels, count, sizeof *channels, compare_layers);
    layer_rank best = RANK_NONE;
    bool is_clear = false;
    char names[600] = "";
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_layers(&channels[first], &channels[end]) == 0)
            end++;
        char name[256];
        int length = (int)prefix_length(&channels[first]);
        snprintf(name, sizeof name, "%.*s", length - 1,
                 length ? channels[first].name : channels[first].part_name);
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s\"%s\"", used ? ", " : "", name);
        exr_layer layer = gather(&channels[first], end - first);
        layer_rank rank = rank_of(&layer, name);
        if (rank >= best) {
            is_clear = rank > best;
            best = rank;
            *chosen = layer;
        }
    }
    if (best == RANK_NONE)
        return FAIL(why, STATUS_INPUT, "has no RGB or grey channels of floats");
    return is_clear ||
           FAIL(why, STATUS_INPUT,
                "none of its layers is clearly the picture: %s; save the one that you mean alone",
                names);
}
