// What a render command is to make: every input from every view, and the names of the files.
#pragma once

#include "app/batch/pattern.h"
#include "app/batch/shard.h"
#include "app/console/flags.h"
#include "render/shot/shot.h"
#include "scene/file/cameras.h"

typedef struct batch_input {
    char *path, *name;
    char *category; // in UTF-8, for its objects that have none; may be NULL
} batch_input;

typedef struct plan {
    const arguments *args;
    scene_overrides overrides; // the flags', and what --time and --turntable imply
    double seconds;            // for each picture; 0 is no limit
    map_set maps;
    category_table categories; // see categories.h
    ARRAY(batch_input) inputs;
    uint32_t frames;     // of each input
    camera_list cameras; // one a frame; if there are none, the scene's own goes round
    const char *picture_pattern, *transforms_pattern; // the second may be NULL
    filled_path stats, coco;                          // empty if not wanted
    shard share;
    bool skip_existing;
    bool lone; // one picture, named in full, that no later run will take for finished
} plan;

// Reads the flags, and any list or cameras that they name. Free the plan in any case.
bool plan_make(const arguments *args, plan *p, failure *why);
void plan_free(plan *p);

// This process's part of the frames of all inputs, laid end to end.
static inline uint32_t plan_share_start(const plan *p) {
    return shard_start(p->share.index, p->share.count, p->inputs.count * p->frames);
}

static inline uint32_t plan_share_end(const plan *p) {
    return shard_start(p->share.index + 1, p->share.count, p->inputs.count * p->frames);
}

// Whether the user wants a file of statistics, rather than none or standard output.
bool plan_has_stats_file(const plan *p);

// The first frame brings the transforms.
bool plan_list_files(const plan *p, uint32_t input, uint32_t frame, shot_files *files,
                     failure *why);
// Whether --skip-existing takes them for finished.
bool plan_keeps(const plan *p, const shot_files *files);
