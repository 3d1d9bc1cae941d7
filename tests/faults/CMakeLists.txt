# Faults are injected by the linker, so the product has no hooks for them.

# Builds NAME.c with SOURCES. Calls to each function in WRAP go to the test's WRAPPER of it.
function(add_fault_program name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "SOURCES;WRAP")
  add_executable(${name} ${name}.c ${given_SOURCES})
  list(TRANSFORM given_WRAP PREPEND LINKER:--wrap=)
  target_link_options(${name} PRIVATE ${given_WRAP})
  target_link_libraries(${name} PRIVATE test_support)
endfunction()

# These hold the whole command line, and call its main() thousands of times in one process.
add_library(test_workloads OBJECT workload.c inputs.c editing.c embedding.c)
target_link_libraries(test_workloads PUBLIC test_support $<TARGET_PROPERTY:raysmith,LINK_LIBRARIES>)
target_sources(test_workloads INTERFACE $<TARGET_OBJECTS:raysmith> $<TARGET_OBJECTS:raysmith_api>)
target_link_options(test_workloads INTERFACE
                    LINKER:--wrap=main,--wrap=clock_gettime,--wrap=oidn_find_newer_runtime)

add_fault_program(test_host_memory SOURCES allocations.c albedo_cache.c
                  WRAP device_launch pthread_create decode_exr encode_exr encode_exr_layers
                       TIFFClientOpenExt unzOpen64 unzOpenCurrentFile)
add_fault_program(test_saving SOURCES disk.c albedo_cache.c
                  WRAP device_launch open write close fsync rename mkdir getpid)
add_fault_program(test_threads WRAP pthread_create)
foreach(name test_host_memory test_saving test_threads)
  target_link_libraries(${name} PRIVATE test_workloads)
  raysmith_add_test(${name} ${name})
endforeach()
if(IS_DIRECTORY /dev/shm) # on a disk, most of their time would be spent waiting
  set_tests_properties(test_host_memory test_saving PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
endif()
set_tests_properties(test_threads PROPERTIES LABELS threads)

add_fault_program(test_device_memory SOURCES albedo_cache.c
                  WRAP device_launch device_open_cpu device_open_cuda device_close)
raysmith_add_device_test(test_device_memory)

# These try every place where a fault can strike, so only .ci/full runs them under the sanitizers.
set_property(TEST test_host_memory test_saving test_device_memory_cpu test_device_memory_gpu
             APPEND PROPERTY LABELS slow)
