#include "app/batch/shard.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "scene/util/array.h"
#include "scene/util/text.h"

enum {
    MOST_SHARDS = 1 << 24
};

typedef struct launcher {
    const char *size, *rank, *local_rank;
    bool (*is_ours)(void); // NULL if it is enough that those are set
} launcher;

// The number that a variable starts with, as "4(x2),3" does with 4.
static long leading_number(const char *name, long otherwise) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : otherwise;
}

// A batch script inherits the SLURM_STEP_ variables of the shell that submitted it, and even its
// SLURM_NTASKS. But Slurm makes the script rank 0 and the only task in SLURM_GTIDS, the list of
// those on this node, and gives it its own job's number of nodes.
static bool is_in_slurm_step(void) {
    const char *tasks_here = getenv("SLURM_GTIDS");
    long size = leading_number("SLURM_STEP_NUM_TASKS", 1);
    long nodes = leading_number("SLURM_JOB_NUM_NODES", LONG_MAX);
    long due_here = nodes == 1 ? size : leading_number("SLURM_STEP_TASKS_PER_NODE", 1);
    bool lacks_tasks = due_here > 1 && tasks_here && !strchr(tasks_here, ',');
    bool outgrows_job = leading_number("SLURM_STEP_NUM_NODES", 1) > nodes ||
                        size > leading_number("SLURM_NTASKS", size);
    return leading_number("SLURM_PROCID", 0) > 0 || !(lacks_tasks || outgrows_job);
}

static bool is_under_torchrun(void) {
    return getenv("TORCHELASTIC_RUN_ID");
}

// The innermost comes first: torchrun's ranks inherit the variables of mpirun or srun, and under
// Slurm mpirun's inherit those of srun's helpers.
static const launcher launchers[] = {
    {"WORLD_SIZE", "RANK", "LOCAL_RANK", is_under_torchrun},
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_RANK", NULL},
    {"PMI_SIZE", "PMI_RANK", "MPI_LOCALRANKID", NULL}, // MPICH and Intel MPI
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_LOCALID", is_in_slurm_step},
    {"WORLD_SIZE", "RANK", "LOCAL_RANK", NULL}, // last, since any job script may export these
};

static const launcher *find_launcher(void) {
    for (const launcher *l = launchers; l < launchers + COUNT_OF(launchers); l++)
        if (getenv(l->size) && getenv(l->local_rank) && (!l->is_ours || l->is_ours()))
            return l;
    return NULL;
}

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
    const launcher *used = find_launcher();
    bool in_array = getenv("SLURM_ARRAY_TASK_ID") != NULL;
    if (!used && !in_array)
        return FAIL(why, STATUS_USAGE,
                    "found no Slurm job array, srun or mpirun, and no torchrun; give K/N");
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
