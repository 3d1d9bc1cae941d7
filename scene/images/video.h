// Pipes pictures to ffmpeg, which makes an .mp4 of them under a temporary name.
#pragma once

#include <sys/types.h>

#include "scene/image.h"
#include "scene/util/files.h"
#include "scene/util/parallel.h"
#include "scene/util/paths.h"

// A zeroed one is closed.
typedef struct video {
    path_text path;
    file_set file;
    pid_t encoder;
    int input, log; // its standard input, and all that it prints
    task sending;
    image frame; // on its way
    bool is_cut_off;
} video;

// These fail with STATUS_OUTPUT, and the video is then closed.
bool video_open(video *v, const char *path, uint32_t width, uint32_t height, double fps,
                failure *why);
// Takes over `frame`, which is display RGBA, and sends it while the next is rendered.
bool video_add(video *v, image *frame, failure *why);
// Waits for ffmpeg, and gives the file its name.
bool video_finish(video *v, failure *why);

// Leaves no file. Takes a closed one too.
void video_discard(video *v);
