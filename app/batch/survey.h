// A look at the outputs that exist already, before any is replaced or kept.
#pragma once

#include "app/batch/plan.h"

// Fails with STATUS_USAGE if an input uses one of them, or if they cannot be resumed.
bool plan_survey(const plan *p, failure *why);
