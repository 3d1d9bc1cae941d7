#include "app/batch/shard.h"

#include <stdlib.h>
#include <string.h>

#include "scene/util/array.h"
#include "scene/util/text.h"

enum {
    MOST_SHARDS = 1 << 24
};

typedef struct launcher {
    const char *size, *rank, *local_rank;
} launcher;

// mpirun comes first, since under Slurm its ranks inherit the variables of srun's helpers. A batch
// script has SLURM_PROCID and SLURM_NTASKS too, though it runs alone: only a step has a step's
// size.
static const launcher launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_SIZE", "PMI_RANK", "MPI_LOCALRANKID"}, // MPICH and Intel MPI
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_LOCALID"},
};

static bool read_variable(const char *name, uint32_t min, uint32_t max, uint32_t *value,
                          failure *why) {
    const char *text = getenv(name);
    if (!text)
        return FAIL(why, STATUS_USAGE, "%s is not set", name);
    return parse_count(text, min, max, value, why) || FAIL_IN(why, "%s", name);
}

static bool read_ranks(const launcher *from, shard *ranks, failure *why) {
    return read_variable(from->size, 1, MOST_SHARDS, &ranks->count, why) &&
           read_variable(from->rank, 0, ranks->count - 1, &ranks->index, why) &&
           read_variable(from->local_rank, 0, MOST_SHARDS, &ranks->local_rank, why);
}

static bool read_job_array(shard *tasks, failure *why) {
    uint32_t first, last, id, step = 1;
    if (!read_variable("SLURM_ARRAY_TASK_MIN", 0, INT32_MAX, &first, why) ||
        !read_variable("SLURM_ARRAY_TASK_MAX", first, INT32_MAX, &last, why) ||
        !read_variable("SLURM_ARRAY_TASK_ID", first, last, &id, why) ||
        !read_variable("SLURM_ARRAY_TASK_COUNT", 1, MOST_SHARDS, &tasks->count, why) ||
        (getenv("SLURM_ARRAY_TASK_STEP") &&
         !read_variable("SLURM_ARRAY_TASK_STEP", 1, INT32_MAX, &step, why)))
        return false;
    tasks->index = (id - first) / step;
    return ((id - first) % step == 0 && (last - first) / step + 1 == tasks->count) ||
           FAIL(why, STATUS_USAGE,
                "the job array has gaps; give the share yourself, as $SLURM_ARRAY_TASK_ID/N");
}

// Each task of a job array may launch several ranks.
static bool read_environment(shard *found, failure *why) {
    const launcher *used = NULL;
    for (size_t i = 0; !used && i < COUNT_OF(launchers); i++)
        used = getenv(launchers[i].size) && getenv(launchers[i].local_rank) ? &launchers[i] : NULL;
    bool in_array = getenv("SLURM_ARRAY_TASK_ID") != NULL;
    if (!used && !in_array)
        return FAIL(why, STATUS_USAGE, "found no Slurm job array, srun or mpirun; give K/N");
    shard tasks = {.count = 1}, ranks = {.count = 1};
    if ((used && !read_ranks(used, &ranks, why)) || (in_array && !read_job_array(&tasks, why)))
        return false;
    if ((uint64_t)tasks.count * ranks.count > MOST_SHARDS)
        return FAIL(why, STATUS_USAGE, "there are more than %d shards", MOST_SHARDS);
    *found = (shard){tasks.index * ranks.count + ranks.index, tasks.count * ranks.count,
                     ranks.local_rank};
    return true;
}

bool shard_parse(const char *text, shard *parsed, failure *why) {
    if (strcmp(text, "auto") == 0)
        return read_environment(parsed, why);
    double numbers[2];
    if (!parse_numbers(text, '/', numbers, 2) || !check_count(numbers[1], 1, MOST_SHARDS, why) ||
        !check_count(numbers[0], 0, (uint32_t)numbers[1] - 1, why))
        return FAIL(why, STATUS_USAGE, "expected auto, or K/N with K from 0 to N - 1, not \"%s\"",
                    text);
    *parsed = (shard){(uint32_t)numbers[0], (uint32_t)numbers[1], 0};
    return true;
}
