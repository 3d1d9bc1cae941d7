// Bringing a finished view to the host.
#include "render/shot/id_table.h"
#include "render/shot/shot.h"
#include "scene/images/write.h"

bool shot_read(renderer *r, const scene *s, const category_table *categories, shot *taken,
               failure *why) {
    pixel_format format;
    sized_camera shown;
    bool lists_objects = maps_name_objects(taken->files.maps);
    // Their masks are made from the instance map.
    map_set maps = taken->files.maps | (map_set)lists_objects << CHANNEL_instance;
    if (!image_file_pixels(taken->files.paths[0], &format, why) ||
        !renderer_get_view(r, s, &shown, why) ||
        !image_create(&taken->picture, shown.width, shown.height, format, why))
        return false;
    taken->picture.keeps_alpha = s->settings.transparent;
    caller_array into[CHANNEL_COUNT] = {0};
    into[channel_of_format(format)].data = taken->picture.pixels;
    // One block, since malloc would give several small ones back to the system after each frame.
    size_t pixels = (size_t)shown.width * shown.height, starts[MAP_COUNT + 1] = {0};
    for (channel map = 0; map < MAP_COUNT; map++)
        starts[map + 1] = starts[map] + (maps >> map & 1) * pixels * channel_pixel_bytes(map);
    if (maps && !(taken->map_memory = malloc(starts[MAP_COUNT])))
        return FAIL_OUT_OF_MEMORY(why);
    for (channel map = 0; map < MAP_COUNT; map++)
        if (maps >> map & 1)
            into[map].data = taken->maps[map] = taken->map_memory + starts[map];
    taken->camera = maps ? camera_to_json(&shown, s->up) : NULL;
    object_arrays objects = {0};
    return (!maps || taken->camera || FAIL_OUT_OF_MEMORY(why)) &&
           (!lists_objects ||
            object_table_start(&taken->objects, s, categories, &shown, &objects, why)) &&
           (!taken->maps[CHANNEL_category] || renderer_set_categories(r, s, categories, why)) &&
           renderer_read_labels(r, s, NULL, into, &objects, &s->settings, why) &&
           (!taken->maps[CHANNEL_id] || id_table_encode(s, &taken->id_table, why));
}

void shot_free(shot *taken) {
    image_free(&taken->picture);
    free(taken->map_memory);
    free(taken->id_table.bytes);
    object_table_free(&taken->objects);
    json_decref(taken->camera);
    json_decref(taken->transforms);
}
