// raysmith_cast_rays: its records cross to the device whole, where each field is an array.
#pragma once

#include "render/renderer.h"

bool renderer_cast_records(renderer *r, const scene *s, const raysmith_ray *rays, size_t count,
                           raysmith_hit *hits, failure *why);
