// Fits keys to any value that changes with time, so that straight lines between them follow it.
#pragma once

#include "device/data/failure.h"
#include "scene/util/array.h"

typedef ARRAY(double) time_list;
typedef ARRAY(float) float_list;

typedef struct curve {
    void (*sample)(const void *context, double seconds, double *values);
    const void *context;
    uint32_t width;
    bool is_turn;    // a quaternion of any length and sign
    bool is_stepped; // it holds still between its corners
} curve;

typedef struct fitted_keys {
    float_list times; // from 0 on, and rising
    float_list values;
} fitted_keys;

enum {
    MOST_FITTED_KEYS = 1 << 20
};

// `corners` are the times at which it may bend sharply or jump, in any order, and at least one. It
// holds still before the first and after the last. Start `keys` zeroed, and free them in any case.
bool curve_fit(const curve *c, time_list *corners, fitted_keys *keys, failure *why);
bool fail_too_many_keys(failure *why);
