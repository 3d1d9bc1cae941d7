#pragma once

#include "device/backend/thread_pool.h"

// Indexed by kernel_id. Each takes its kernel's arguments as its context.
extern range_task *const cpu_kernels[];
