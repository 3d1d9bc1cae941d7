// Which share of a batch is this process's.
#pragma once

#include <stdint.h>

#include "device/data/failure.h"

typedef struct shard {
    uint32_t index, count;
    uint32_t local_rank; // among the launcher's processes on this machine; 0 without a launcher
} shard;

// Takes "K/N", or "auto" for what Slurm, mpirun and torchrun leave in the environment.
bool shard_parse(const char *text, shard *parsed, failure *why);

// Of `total` things in a row, the share runs from shard_start(index) to shard_start(index + 1).
static inline uint32_t shard_start(uint32_t index, uint32_t count, uint32_t total) {
    return (uint32_t)((uint64_t)total * index / count);
}
