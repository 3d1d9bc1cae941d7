// Whether the files that --skip-existing finds fit this run. They alone tell, so a folder may be
// copied, or begun by another version.
#pragma once

#include "app/batch/loader.h"

// Of the inputs checked so far. Start it zeroed.
typedef struct resume_tally {
    uint32_t pictures;  // that are there, and whole
    map_set maps;       // that any of them has
    bool lacks_cameras; // for a turntable that is partly done, and so may have been a shorter one
    filled_path first;
} resume_tally;

// These fail with STATUS_USAGE if the files were made with other flags.
// Unless `input` is ok, its cameras are not known, and only their number and size are compared.
bool resume_check_input(open_input *input, resume_tally *tally, failure *why);
bool resume_check_tally(const plan *p, const resume_tally *tally, failure *why);
