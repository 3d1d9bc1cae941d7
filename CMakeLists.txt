cmake_minimum_required(VERSION 3.22)
project(raysmith VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Scene builder and path tracer for NVIDIA GPUs and CPUs")

option(RAYSMITH_CUDA "Build the CUDA back end where a toolkit is found" ON)
option(RAYSMITH_WERROR "Treat warnings as errors" OFF)
option(RAYSMITH_TESTS "Build the tests and benchmarks" ON)
set(RAYSMITH_SANITIZE OFF CACHE STRING "ON for the address and undefined-behaviour sanitizers, or thread")
set(RAYSMITH_CUDA_ARCH "" CACHE STRING "The GPUs to build for: a list such as 80,90; or ptx; or all, the default")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
# Contraction is off so that a*b+c rounds alike wherever it is written: watertightness needs that.
# Without -fno-trapping-math, GCC does not vectorise a loop that clamps.
set(host_flags -Wall -Wextra -Wconversion -ffp-contract=off -fno-math-errno
               -fno-trapping-math -fno-semantic-interposition -fopenmp-simd)
if(RAYSMITH_WERROR)
  list(APPEND host_flags -Werror)
endif()
if(RAYSMITH_SANITIZE)
  set(sanitizers address,undefined)
  if(RAYSMITH_SANITIZE STREQUAL thread)
    set(sanitizers thread)
  endif()
  list(APPEND host_flags -fsanitize=${sanitizers} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${sanitizers})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${host_flags}>")

set(BUILT_WITH_CUDA OFF)
if(RAYSMITH_CUDA)
  include(device/cuda.cmake)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# Lets TARGET include from the listed folders and no others: its include root holds links to those
# alone, so an include against the layers does not compile.
function(raysmith_may_include target)
  set(root ${PROJECT_BINARY_DIR}/layers/${target})
  foreach(folder ${ARGN})
    cmake_path(GET folder PARENT_PATH parent)
    file(MAKE_DIRECTORY ${root}/${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  endforeach()
  target_include_directories(${target} PRIVATE ${root})
endfunction()

add_subdirectory(device)
add_subdirectory(scene)
add_subdirectory(render)
add_subdirectory(app)
if(RAYSMITH_TESTS)
  # The system's own sees the modules that `run` installs.
  find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
  enable_testing()
  add_subdirectory(tests)
endif()
