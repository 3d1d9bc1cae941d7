// The inside of a renderer, for its benchmark and its tests.
#pragma once

#include "render/denoise/denoiser.h"
#include "render/film/film.h"

struct raysmith_renderer {
    tracer tracer;
    failure why_not_gpu;
    uint32_t threads;   // as asked for
    denoiser *denoiser; // NULL until it is first needed
    double build_ms;

    ARRAY(film) films; // one for each view
    bool begun;        // and the world has not changed since
    bool stopped_short;
    const film *aimed; // whose camera the world has, or NULL
};
