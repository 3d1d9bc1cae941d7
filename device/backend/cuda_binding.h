// The current GPU is a property of the thread, which other libraries rely on too: were ours left
// current, PyTorch's next tensor would land there.
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>

// Zeroed, it is ready for use.
typedef struct cuda_binding {
    // The driver's own calls. The runtime's would create a context on a GPU just to go back to it.
    int (*get_current)(void **context);
    int (*set_current)(void *context);
    void *own, *displaced; // contexts
    bool must_restore;
} cuda_binding;

cudaError_t cuda_bind(cuda_binding *binding, int gpu_index);
// Leaves the thread with the GPU that it had before binding.
void cuda_unbind(cuda_binding *binding);
