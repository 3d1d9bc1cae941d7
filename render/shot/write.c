// A shot's files. An EXR holds the maps as layers; beside any other picture each is a NumPy file.
#include <stdio.h>
#include <unistd.h>

#include "render/shot/shot.h"
#include "scene/images/write.h"
#include "scene/util/text.h"

bool map_set_parse(const char *text, map_set *maps, failure *why) {
    *maps = 0;
    for (const char *at = text; at; at = at[0] ? at + 1 : NULL) {
        char word[64];
        size_t length = strcspn(at, ",");
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        at += length;
        int map = word_index(map_names, word);
        if (map < 0)
            return fail_unknown_word(why, STATUS_USAGE, "map", word, map_names);
        *maps |= map == MAP_COUNT ? (1u << MAP_COUNT) - 1 : 1u << map;
    }
    return true;
}

// From "out/cat.png" makes "out/cat.NAME.EXTENSION".
static bool add_file_beside(shot_files *files, const char *name, const char *extension,
                            char **path) {
    char *made;
    if (asprintf(&made, "%.*s.%s.%s", (int)path_stem_length(files->picture), files->picture, name,
                 extension) < 0)
        return false;
    files->all[files->count++] = *path = made;
    return true;
}

bool shot_list_files(const char *path, map_set maps, shot_files *files, failure *why) {
    pixel_format format;
    *files = (shot_files){0};
    if (!image_file_pixels(path, &format, why))
        return false;
    files->all[files->count++] = files->picture = strdup(path);
    bool ok = files->picture;
    for (channel map = 0; ok && map < MAP_COUNT; map++)
        if (maps >> map & 1 && !path_has_extension(path, ".exr"))
            ok = add_file_beside(files, map_names[map], "npy", &files->maps[map]);
    return (ok &&
            (!(maps >> CHANNEL_id & 1) ||
             add_file_beside(files, "ids", "json", &files->id_table)) &&
            (!maps || add_file_beside(files, "camera", "json", &files->camera))) ||
           FAIL_OUT_OF_MEMORY(why);
}

void shot_files_free(shot_files *files) {
    while (files->count)
        free((char *)files->all[--files->count]);
    *files = (shot_files){0};
}

bool refuse_input(const char *input, failure *why) {
    return FAIL(why, STATUS_USAGE, "%s is an input, and will not be overwritten", input);
}

bool check_spares_scene(const char *output, const char *input, const scene *s, failure *why) {
    if (access(output, F_OK) != 0)
        return true;
    for (uint32_t i = 0; i < s->files.count; i++)
        if (path_same_file(s->files.items[i], output))
            return refuse_input(s->files.items[i], why);
    return !input || !path_same_file(input, output) || refuse_input(input, why);
}

bool shot_check_files(const shot_files *files, const char *input, const scene *s, failure *why) {
    const char *path = files->picture;
    if (s->settings.transparent && !path_has_extension(path, ".png") &&
        !path_has_extension(path, ".exr"))
        return FAIL(why, STATUS_USAGE, "%s: a transparent background needs .png or .exr", path);
    for (uint32_t i = 0; i < files->count; i++)
        if (!check_spares_scene(files->all[i], input, s, why))
            return false;
    return true;
}

bool shot_write(file_set *set, const shot *taken, const shot_files *files, failure *why) {
    const image *picture = &taken->picture;
    const encoded_image *ids = &taken->id_table;
    if ((files->camera && !cameras_write(set, files->camera, taken->camera, why)) ||
        (files->id_table && !file_set_add(set, files->id_table, ids->bytes, ids->size, why)))
        return false;
    pixel_map layers[MAP_COUNT];
    size_t count = 0;
    for (channel map = 0; map < MAP_COUNT; map++) {
        pixel_map data = {map_names[map], map_letters[map], channel_pixel_bytes(map) / 4,
                          map == CHANNEL_id, taken->maps[map]};
        if (files->maps[map] &&
            !pixel_map_write(set, files->maps[map], &data, picture->width, picture->height, why))
            return false;
        if (!files->maps[map] && data.values)
            layers[count++] = data;
    }
    return image_write_layers(set, files->picture, picture, layers, count, why);
}
