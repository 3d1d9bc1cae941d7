// A finished view, from the renderer to its files: the picture, and any maps with their camera.
#pragma once

#include "render/renderer.h"
#include "scene/file/cameras.h"

// A bit for each channel that is a map.
typedef unsigned map_set;

// From "depth,id" or "all". NULL is none.
bool map_set_parse(const char *text, map_set *maps, failure *why);

enum {
    MOST_SHOT_FILES = MAP_COUNT + 3
};

// Each is NULL unless it is written.
typedef struct shot_files {
    char *picture, *maps[MAP_COUNT], *id_table, *camera;
    const char *all[MOST_SHOT_FILES + 2]; // ends with NULL, and has room for one more
    uint32_t count;
} shot_files;

// Fails with STATUS_USAGE if `path` is of no known format. Free the files in any case.
bool shot_list_files(const char *path, map_set maps, shot_files *files, failure *why);
void shot_files_free(shot_files *files);

// These fail with STATUS_USAGE. No output may replace a file that `s` was read from, under whatever
// name, or `input` if that is given. The picture's format must also hold any alpha.
bool shot_check_files(const shot_files *files, const char *input, const scene *s, failure *why);
bool check_spares_scene(const char *output, const char *input, const scene *s, failure *why);
bool refuse_input(const char *input, failure *why);

// In host memory. It refers to no renderer and no scene.
typedef struct shot {
    image picture;
    void *maps[MAP_COUNT]; // NULL where not wanted
    encoded_image id_table;
    json_t *camera;
} shot;

// Reads what the renderer has made of `s`, for a picture at `path`. Free the shot in any case.
bool shot_read(renderer *r, const scene *s, const char *path, map_set maps, shot *taken,
               failure *why);
void shot_free(shot *taken);

// Adds the files to `set`, the picture last. Any thread will do, and different shots may be written
// at once.
bool shot_write(file_set *set, const shot *taken, const shot_files *files, failure *why);
