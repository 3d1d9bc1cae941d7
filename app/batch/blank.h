// Noticing a picture that came out black or white, and guessing why.
#pragma once

#include "render/renderer.h"

typedef struct blank_advice {
    char text[400]; // empty if the picture shows something
} blank_advice;

// `picture` is what `r` has just made of `s`, through `view`.
blank_advice picture_diagnose(const image *picture, renderer *r, const scene *s,
                              const camera *view);
