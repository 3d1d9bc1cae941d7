// The list of analytic shapes. A row's name is the shape's file in device/shapes/, the prefix of
// its functions, and its "type" in a scene file.
//
// Every shape fills [-1, 1] in x and z, and [-half_height, half_height] in y; transforms do the
// rest. Flat ones face +y.
#pragma once

// A test can rebuild the kernels with more rows.
#ifndef EXTRA_SHAPES
#define EXTRA_SHAPES(SHAPE)
#endif

//        name, half_height
#define SHAPE_LIST(SHAPE)                                                                          \
    SHAPE(sphere, 1.0f)                                                                            \
    SHAPE(box, 1.0f)                                                                               \
    SHAPE(cylinder, 1.0f)                                                                          \
    SHAPE(quad, 0.0f)                                                                              \
    SHAPE(disk, 0.0f)                                                                              \
    SHAPE(backdrop, 1.0f)                                                                          \
    EXTRA_SHAPES(SHAPE)

// The radius of the curve between a backdrop's floor and its wall.
#define BACKDROP_BEND 0.625f

#define SHAPE_ENUMERATOR(name, half_height) SHAPE_##name,
typedef enum shape_kind {
    SHAPE_LIST(SHAPE_ENUMERATOR) SHAPE_COUNT
} shape_kind;
