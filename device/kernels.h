// All device code, as one translation unit. Each back end includes this once, before anything else.
#pragma once

#define RAYSMITH_KERNELS

#include "device/array/access.h"
#include "device/bvh/cluster.h"
#include "device/bvh/collapse.h"
#include "device/bvh/mesh_leaves.h"
#include "device/bvh/morton.h"
#include "device/bvh/reinsert.h"
#include "device/denoise/develop.h"
#include "device/denoise/features.h"
#include "device/guide/fit.h"
#include "device/guide/grow.h"
#include "device/guide/learn.h"
#include "device/guide/levels.h"
#include "device/guide/pieces.h"
#include "device/path/bench_rays.h"
#include "device/path/converge.h"
#include "device/path/figure.h"
#include "device/path/film.h"
#include "device/path/finish.h"
#include "device/path/inspect.h"
#include "device/path/measure.h"
#include "device/path/probe.h"
#include "device/path/wavefront.h"
#include "device/world/create.h"
