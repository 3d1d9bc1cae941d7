// What a render command is to make: every input from every view, and the names of the files.
#pragma once

#include "app/batch/pattern.h"
#include "app/batch/shard.h"
#include "app/batch/views.h"
#include "render/shot/shot.h"

typedef struct batch_input {
    char *path, *name;
    char *category; // in UTF-8, for its objects that have none; may be NULL
    uint32_t views, pictures;
    uint32_t first; // among the pictures of all inputs, laid end to end
} batch_input;

typedef struct plan {
    const arguments *args;
    scene_overrides overrides; // the flags', and what --time, the views and --frames imply
    double seconds;            // for each picture; 0 is no limit
    map_set maps;
    category_table categories; // see categories.h
    ARRAY(batch_input) inputs;
    view_plan views;
    uint32_t pictures;          // of all inputs
    ARRAY(char *) environments; // of which each input gets one; each as --env takes it
    const char *picture_pattern, *transforms_pattern; // the second may be NULL
    filled_path stats, coco;                          // empty if not wanted
    shard share;
    bool skip_existing;
    bool is_video; // the pictures go into .mp4 files
    bool lone;     // one picture, named in full, that no later run will take for finished
} plan;

// Reads the flags, and any list or cameras that they name. Free the plan in any case.
bool plan_make(const arguments *args, plan *p, failure *why);
void plan_free(plan *p);

// This process's part of the pictures of all inputs. No video is split.
uint32_t plan_share_start(const plan *p);
uint32_t plan_share_end(const plan *p);
// The input that one of those is of.
uint32_t plan_find_input(const plan *p, uint32_t picture);

// How many of the input's pictures, in a row, go into one file.
uint32_t plan_pictures_a_file(const plan *p, uint32_t input);

// Whether the user wants a file of statistics, rather than none or standard output.
bool plan_has_stats_file(const plan *p);

// An input's first picture brings the transforms.
bool plan_list_files(const plan *p, uint32_t input, uint32_t picture, shot_files *files,
                     failure *why);
// Makes the folders that lead to an output, unless the picture is a lone one, and tries it.
bool plan_check_writable(const plan *p, const char *path, failure *why);
// Whether --skip-existing takes them for finished.
bool plan_keeps(const plan *p, const shot_files *files);
