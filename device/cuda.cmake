# Turns CUDA on if there is a toolkit that works, and chooses the GPUs to build for.

# Sets `complaint` if nvcc cannot build a program, as when the host's compiler is too new for it.
function(raysmith_try_nvcc)
  if(DEFINED ENV{CUDAHOSTCXX})
    set(host -ccbin=$ENV{CUDAHOSTCXX})
  elseif(CMAKE_CUDA_HOST_COMPILER)
    set(host -ccbin=${CMAKE_CUDA_HOST_COMPILER})
  endif()
  separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
  set(trial ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_trial)
  file(WRITE ${trial}.cu "#include <cub/version.cuh>\n__global__ void kernel() {}\nint main() {}\n")
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${host} ${flags} -std=c++17 -w ${trial}.cu
                          -o ${trial} RESULT_VARIABLE status OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT status EQUAL 0)
    string(REGEX MATCH "[^\n]*(error|fatal|not found)[^\n]*" line "${said}\nnvcc's error: ${status}")
    set(complaint "${line}" PARENT_SCOPE)
  endif()
endfunction()

# Sets `gpus` to those that `run` found, with ptx for any that this toolkit does not know.
function(raysmith_use_found_gpus)
  foreach(gpu $ENV{RAYSMITH_FOUND_GPUS})
    if(NOT known_gpus MATCHES "sm_${gpu}\n")
      set(gpu ptx)
    endif()
    list(APPEND gpus ${gpu})
  endforeach()
  if(ptx IN_LIST gpus)
    message(NOTICE "raysmith: no GPU of compute capability 7.5 or later was found, or one is newer "
                   "than the toolkit, so PTX is built.\nPTX needs a driver as new as the toolkit "
                   "(CUDA ${CUDAToolkit_VERSION}), and makes the first start on a GPU slow.\n"
                   "To build for a GPU of your choice, set RAYSMITH_CUDA_ARCH, such as to 90.")
  endif()
  set(gpus ${gpus} PARENT_SCOPE)
endfunction()

find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND)
  message(NOTICE "raysmith: no CUDA Toolkit 12 or later was found; building for the CPU alone")
  return()
endif()
if(NOT RAYSMITH_WORKING_NVCC STREQUAL "${CUDAToolkit_NVCC_EXECUTABLE}")
  raysmith_try_nvcc()
endif()
if(DEFINED complaint)
  message(NOTICE "raysmith: CUDA Toolkit ${CUDAToolkit_VERSION} was found, but cannot compile; "
                 "building for the CPU alone.\n${CUDAToolkit_NVCC_EXECUTABLE} says: ${complaint}\n"
                 "If g++ is too new for it, install a newer toolkit, or name an older g++ in "
                 "CUDAHOSTCXX.")
  return()
endif()
set(RAYSMITH_WORKING_NVCC ${CUDAToolkit_NVCC_EXECUTABLE} CACHE INTERNAL "")
set(BUILT_WITH_CUDA ON)
set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})

execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known_gpus)
set(gpus ${RAYSMITH_CUDA_ARCH})
# `run` chooses through the environment, not the cache, so CMake called by hand forgets its choice.
if(DEFINED ENV{RAYSMITH_FOUND_GPUS})
  if(NOT "$ENV{RAYSMITH_CUDA_ARCH}" STREQUAL "")
    set(gpus $ENV{RAYSMITH_CUDA_ARCH})
  elseif(NOT gpus)
    raysmith_use_found_gpus()
  endif()
endif()
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90)
foreach(gpu 100 120) # since CUDA 12.8
  if(known_gpus MATCHES "sm_${gpu}\n")
    list(APPEND CMAKE_CUDA_ARCHITECTURES ${gpu}-real)
  endif()
endforeach()
if(gpus AND NOT gpus STREQUAL all)
  string(COMPARE NOTEQUAL "${gpus}" "${RAYSMITH_CUDA_ARCH}" CPACK_RAYSMITH_NARROWED_BY_RUN)
  string(REGEX MATCHALL "[^,; ]+" gpus "${gpus}")
  list(REMOVE_DUPLICATES gpus)
  list(TRANSFORM gpus APPEND -real)
  list(TRANSFORM gpus REPLACE ptx-real 75-virtual OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES)
endif()

set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
# Not -lineinfo: it triples the kernels' size, and the driver reads all of that at every start.
set(cuda_flags --use_fast_math --threads=0 -Xcompiler=-Wall,-Wextra)
# Unpacking them slows every start too, which is worth it only where there are many copies.
list(LENGTH CMAKE_CUDA_ARCHITECTURES gpu_count)
if(gpu_count EQUAL 1)
  list(APPEND cuda_flags --no-compress)
endif()
# nvcc inlines only so much in one file. After that, even fmaxf() is a call, and it does not say so.
list(APPEND cuda_flags -Xcicc=--Xopt,-inline-total-budget=1000000000)
# PTX carries this option to the driver, which then compiles it on all cores.
if(CMAKE_CUDA_ARCHITECTURES STREQUAL 75-virtual AND CUDAToolkit_VERSION_MAJOR GREATER_EQUAL 13)
  list(APPEND cuda_flags -Xptxas=--split-compile=0)
endif()
if(RAYSMITH_WERROR)
  list(APPEND cuda_flags -Werror=all-warnings)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
