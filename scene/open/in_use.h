// Keeping outputs from replacing the files that inputs use. All fail with STATUS_USAGE.
#pragma once

#include "scene/formats/key_set.h"
#include "scene/scene.h"

bool refuse_input(const char *input, failure *why);

// `outputs` holds key_of_file of those that exist. `input` may be NULL.
bool check_file_spared(const char *input, const key_set *outputs, failure *why);
// The same for every file that `s` was read from.
bool check_scene_spared(const scene *s, const key_set *outputs, failure *why);
// For one output: every file that `s` was read from, and `input` unless that is NULL.
bool check_output_spares(const char *output, const char *input, const scene *s, failure *why);
