// Makes a layout: flattens the scene, finds what can share, and numbers the members.
#pragma once

#include "render/world/layout.h"

// Lays out the whole scene afresh, and declares any geometries that it newly needs.
bool plan_layout(layout *plan, geometry_store *store, const scene *s, failure *why);
