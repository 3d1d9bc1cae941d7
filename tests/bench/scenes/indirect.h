// Comes first in the kernels of bench_scenes_indirect: every shape's hit() goes through its table.
#pragma once

#define INLINED_SHAPES(INLINE)
