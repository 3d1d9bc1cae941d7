// How many paths a wave may have on a GPU. Its last paths leave most of the GPU idle, so larger
// waves are quicker; but their queues take gigabytes.
#pragma once

enum {
    SMALL_WAVE_PATHS = 1 << 22, // for a short job of a caller that wants the memory
    USUAL_WAVE_PATHS = 1 << 24, // lasts milliseconds
    LARGE_WAVE_PATHS = 1 << 25, // saves a long job a sixteenth of its time
    LONG_JOB_PATHS = 1 << 28
};
