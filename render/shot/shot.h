// A finished view, from the renderer to its files: the picture, and any maps with their camera.
#pragma once

#include "render/shot/object_table.h"
#include "scene/file/cameras.h"

// A bit for each channel that is a map.
typedef unsigned map_set;

// From "depth,id", "all" or "labels". NULL is none.
bool map_set_parse(const char *text, map_set *maps, failure *why);

// Whether they come with a table of objects.
static inline bool maps_name_objects(map_set maps) {
    return maps & (1u << CHANNEL_instance | 1u << CHANNEL_category);
}

// The picture's, then those of its maps, their tables of ids and of objects, and their camera.
typedef struct shot_files {
    char paths[MAP_COUNT + 5][PATH_MAX + 32];
    uint32_t count;
    uint32_t object_table; // its place among them, or 0
    map_set maps;
    bool has_transforms; // a batch adds that file last
} shot_files;

// Fails with STATUS_USAGE if `path` is of no known format.
bool shot_list_files(const char *path, map_set maps, shot_files *files, failure *why);

// Fails with STATUS_USAGE. No output may replace a file that `s` was read from, under whatever
// name, or `input` if that is given. The picture's format must also hold any alpha.
bool shot_check_files(const shot_files *files, const char *input, const scene *s, failure *why);

// In host memory. It refers to no renderer and no scene. Start it zeroed, and list its files.
typedef struct shot {
    shot_files files;
    image picture;
    char *map_memory;
    void *maps[MAP_COUNT]; // within that; NULL where not needed
    encoded_image id_table;
    object_table objects;
    json_t *camera, *transforms;
} shot;

// Reads what the renderer has made of `s`.
bool shot_read(renderer *r, const scene *s, const category_table *categories, shot *taken,
               failure *why);
// Replaces no file until all are written, and the picture last. Any thread will do, and different
// shots may be written at once.
bool shot_write(const shot *taken, failure *why);
void shot_free(shot *taken);
