// Writes a shot's files.
#include "scene/images/write.h"
#include "render/shot/shot.h"

// Goes through those of shot_list_files from the last to the first.
static bool add_files(file_set *set, const shot *taken, failure *why) {
    const shot_files *files = &taken->files;
    const image *picture = &taken->picture;
    const encoded_image *ids = &taken->id_table;
    uint32_t left = files->count, count = 0;
    if ((files->has_transforms &&
         !cameras_write(set, files->paths[--left], taken->transforms, why)) ||
        (taken->camera && !cameras_write(set, files->paths[--left], taken->camera, why)) ||
        (files->object_table && !object_table_write(set, files->paths[--left], &taken->objects,
                                                    taken->maps[CHANNEL_instance], why)) ||
        (ids->bytes && !file_set_add(set, files->paths[--left], ids->bytes, ids->size, why)))
        return false;
    pixel_map maps[MAP_COUNT];
    for (channel map = 0; map < MAP_COUNT; map++)
        if (files->maps >> map & 1)
            maps[count++] =
                (pixel_map){map_names[map], map_letters[map], channel_pixel_bytes(map) / 4,
                            channel_layout(map).type != NUMBER_FLOAT32, taken->maps[map]};
    while (left > 1 && count > 0)
        if (!pixel_map_write(set, files->paths[--left], &maps[--count], picture->width,
                             picture->height, why))
            return false;
    return image_write_layers(set, files->paths[0], picture, maps, count, why);
}

bool shot_write(const shot *taken, failure *why) {
    file_set set = {.can_be_remade = true};
    return file_set_finish(&set, add_files(&set, taken, why), why);
}
