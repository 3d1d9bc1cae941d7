#pragma once

enum {
    TEAM_LANES = 512 // the threads that share one item of a TEAM kernel
};
