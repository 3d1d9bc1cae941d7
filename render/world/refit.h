// Keeps trees fitted to what moves in them: a dynamic mesh's vertices, or a list's members.
#pragma once

#include "render/world/geometry.h"

// Fits a dynamic geometry that has just been built, and notes how tight a new tree is.
void refit_start(geometry_store *store, device *dev, const scene *s, geometry *built);

// Refits the meshes that have moved. One whose tree has worn out is marked as replaced, for
// geometry_drop_replaced(). False if none has moved.
bool refit_moved(geometry_store *store, device *dev, const scene *s);

void refit_list(device *dev, device_buffer slots, device_buffer *links, device_buffer member_boxes);
