add_library(raysmith_device STATIC device.c failure.c backend/cpu.c backend/cpu_kernels.c
                                   backend/thread_pool.c)
raysmith_may_include(raysmith_device device)
target_link_libraries(raysmith_device PUBLIC m Threads::Threads)

if(RAYSMITH_HAS_CUDA)
  target_sources(raysmith_device PRIVATE backend/cuda.c backend/cuda_kernels.cu
                                         backend/cuda_sort.cu)
  target_link_libraries(raysmith_device PUBLIC CUDA::cudart_static)
else()
  target_sources(raysmith_device PRIVATE backend/no_cuda.c)
endif()
