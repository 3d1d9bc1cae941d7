// Which of a draft's objects are selected.
#pragma once

#include "scene/edit/history.h"

// Selects the top-most objects of [first, end), and no others.
bool select_range(draft *d, uint32_t first, uint32_t end, failure *why);
// Adds them to a selection that lies wholly before `first`.
bool select_also(draft *d, uint32_t first, uint32_t end, failure *why);
// Adds the object, in place of its selected ancestor or descendants, or else takes it out.
bool select_toggle(draft *d, uint32_t object, failure *why);
bool is_selected(const draft *d, uint32_t object);
