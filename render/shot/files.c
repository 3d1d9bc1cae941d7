// Names a shot's files. An EXR holds the maps as layers; beside other pictures each is a .npy.
#include <stdio.h>

#include "render/shot/shot.h"
#include "scene/images/write.h"
#include "scene/open/in_use.h"
#include "scene/util/paths.h"
#include "scene/util/text.h"

bool map_set_parse(const char *text, map_set *maps, failure *why) {
    const map_set all = (1u << CHANNEL_instance) - 1, labels = (1u << CHANNEL_flow) - 1 - all;
    *maps = 0;
    for (const char *at = text; at; at = at[0] ? at + 1 : NULL) {
        char word[64];
        size_t length = strcspn(at, ",");
        snprintf(word, sizeof word, "%.*s", (int)length, at);
        at += length;
        int map = word_index(map_names, word);
        if (map < 0)
            return fail_unknown_word(why, STATUS_USAGE, "map", word, map_names);
        *maps |= map < MAP_COUNT ? 1u << map : map == MAP_COUNT ? all : labels;
    }
    return true;
}

// From "out/cat.png" makes "out/cat.NAME.EXTENSION".
static void add_file_beside(shot_files *files, const char *path, const char *name,
                            const char *extension) {
    snprintf(files->paths[files->count++], sizeof *files->paths, "%.*s.%s.%s",
             (int)path_stem_length(path), path, name, extension);
}

bool shot_list_files(const char *path, map_set maps, shot_files *files, failure *why) {
    snprintf(files->paths[0], sizeof *files->paths, "%s", path);
    files->count = 1;
    files->maps = maps;
    files->has_transforms = false;
    for (channel map = 0; map < MAP_COUNT; map++)
        if (maps >> map & 1 && !path_has_extension(path, ".exr"))
            add_file_beside(files, path, map_names[map], "npy");
    if (maps >> CHANNEL_id & 1)
        add_file_beside(files, path, "ids", "json");
    files->object_table = maps_name_objects(maps) ? files->count : 0;
    if (files->object_table)
        add_file_beside(files, path, "objects", "json");
    if (maps)
        add_file_beside(files, path, "camera", "json");
    return image_file_pixels(path, &(pixel_format){0}, why);
}

bool shot_check_files(const shot_files *files, const char *input, const scene *s, failure *why) {
    const char *path = files->paths[0];
    if (s->settings.transparent && !path_has_extension(path, ".png") &&
        !path_has_extension(path, ".exr"))
        return FAIL(why, STATUS_USAGE, "%s: a transparent background needs .png or .exr", path);
    for (uint32_t i = 0; i < files->count; i++)
        if (!check_output_spares(files->paths[i], input, s, why))
            return false;
    return true;
}
