// The launch order of a query.
#pragma once

#include "render/world/centre.h"

// All but the arrays, for a world that has been arranged.
query_args query_args_for(const world *w, const render_settings *settings);

// How many rows to launch at a time.
uint32_t query_most_rows(const device *dev);

// `bounds` are roughly the scene's.
void query_launch(world *w, device *dev, query_kind kind, query_args *args, uint32_t count,
                  dbox bounds);
