#pragma once

#include "scene/mesh.h"

// A radius at which the spheres of a point cloud just close up into a surface. Needs the cloud's
// bounds. Takes time in proportion to the number of points.
float point_cloud_radius(const mesh *cloud);
