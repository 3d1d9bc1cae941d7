#pragma once

enum {
    // The threads that share one item of a TEAM kernel. With more, merge_clusters would need over
    // 48 KB of shared memory.
    TEAM_LANES = 448
};
