// One COCO file for a whole batch. It is gathered from the pictures' tables of objects, so it is
// the same whichever runs and shards made those.
#pragma once

#include "app/batch/plan.h"

// Leaves out the pictures that are missing. A shard cannot tell whether those are still to come, so
// it then writes nothing. Says on standard error what it did.
bool coco_gather(const plan *p, failure *why);
