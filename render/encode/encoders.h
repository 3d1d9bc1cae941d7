// One encoder a file format. The caller has checked the picture's size and pixel format, and checks
// the stream for errors afterwards.
#pragma once

#include <stdio.h>

#include "scene/image.h"

bool encode_png(const image *picture, FILE *out, failure *why);
bool encode_jpeg(const image *picture, FILE *out, failure *why);
bool encode_hdr(const image *picture, FILE *out, failure *why);
bool encode_pfm(const image *picture, FILE *out, failure *why);
bool encode_exr(const image *picture, FILE *out, failure *why);
