#pragma once

#define EXTRA_SHAPES(SHAPE) SHAPE(octahedron, 1.0f)
