// A batch's categories. Every shard must number them alike, without hearing from the others.
#pragma once

#include "app/batch/plan.h"

// From --categories, or else in the order in which all the inputs first name them. Does nothing
// unless the maps need them.
bool plan_number_categories(plan *p, failure *why);

// Gives the input's category to the objects of `s` that have none. Fails with STATUS_INPUT if any
// has a category with no number.
bool plan_apply_categories(const plan *p, uint32_t input, scene *s, failure *why);

// Of one of the "objects" in a picture's table: the name of its category if the plan has another
// number for that, and else NULL.
const char *plan_renumbered_category(const plan *p, const json_t *object);
