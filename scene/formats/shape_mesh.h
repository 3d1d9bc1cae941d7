// Analytic shapes as triangles.
#pragma once

#include "device/data/shape_list.h"
#include "scene/mesh.h"

// It fills the box that shape_list.h gives, with the normals and UVs of the shape itself. False
// when out of memory. Free the mesh in any case.
bool shape_mesh_make(shape_kind shape, mesh *made);
