// Numbers the members of the world's list, and their surfaces, in the order of their placements.
#pragma once

#include "render/world/sharing.h"

// Fills the plan's members and homes. Declares a geometry for each mesh that newly stands alone.
bool members_number(layout *plan, geometry_store *store, const scene *s,
                    const membership *memberships, failure *why);
