// One of the two passes of a Gaussian blur of an equirectangular image, which also makes it
// smaller.
#pragma once

#include "device/kernel_list.h"
#include "device/material/texture.h"

// In deviations. A sun is so bright that the bell must come right down to 0, or its end would show.
#define BELL_REACH 4.0f

DEVICE_FN float bell(float deviations) {
    return maxf(expf(-0.5f * square(deviations)) - expf(-0.5f * square(BELL_REACH)), 0.0f);
}

// Past a pole, a column goes on down the far side.
DEVICE_FN vec2 over_the_pole(vec2 uv) {
    return uv.y < 0.0f ? v2(uv.x + 0.5f, -uv.y) : uv.y > 1.0f ? v2(uv.x + 0.5f, 2.0f - uv.y) : uv;
}

DEVICE_FN void blur_sky(const blur_sky_args *args, uint32_t index) {
    uint32_t row = index / args->width, column = index % args->width;
    vec2 middle =
        v2(((float)column + 0.5f) / (float)args->width, ((float)row + 0.5f) / (float)args->height);
    bool along_rows = args->along_rows;
    float texels = (float)(along_rows ? args->source.width : args->source.height);
    float radians = along_rows ? 2.0f * PI * sinf(PI * middle.y) : PI;
    // In the source's texels, and wide enough that none falls between two of the result's.
    float deviation = texels * maxf(args->deviation / radians,
                                    0.5f / (float)(along_rows ? args->width : args->height));
    int reach = (int)minf(BELL_REACH * deviation, along_rows ? 0.5f * texels : texels);
    vec3 sum = v3_all(0.0f);
    float total = 0.0f;
    for (int step = -reach; step <= reach; step++) {
        float shift = (float)step / texels;
        vec2 uv = along_rows ? v2(middle.x + shift, middle.y)
                             : over_the_pole(v2(middle.x, middle.y + shift));
        float weight = bell((float)step / deviation) * sinf(PI * uv.y);
        vec4 texel = image_lookup(&args->source, uv, WRAP_REPEAT, WRAP_CLAMP, true, false);
        sum = v3_add_scaled(sum, v4_xyz(texel), weight);
        total += weight;
    }
    args->result[index] = v4(sum.x / total, sum.y / total, sum.z / total, 1.0f);
}
