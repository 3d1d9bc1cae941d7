// Keeping outputs from overwriting each other, or an input.
#pragma once

#include "app/batch/plan.h"

// Refuses two outputs of one name, and an output that is named as an input.
bool plan_check_names(const plan *p, failure *why);
