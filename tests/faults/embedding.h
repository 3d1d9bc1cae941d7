#pragma once

#include "device/data/failure.h"

// A workload for the public API: builds a scene, renders, edits, renders again and casts rays. A
// call that ran out of memory is made again, since it promises to have changed nothing.
bool embed_the_library(failure *why);

// Two renderers draw that scene at once, each from a thread of its own.
bool render_on_two_threads(failure *why);
