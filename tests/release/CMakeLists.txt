raysmith_add_program_tests(release)

# One program, built twice: as it was compiled for the release, and as it would be compiled today.
file(GLOB sources CONFIGURE_DEPENDS library/*.c)
foreach(name release_library_binary release_library_source)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE raysmith_library m ${CMAKE_DL_LIBS})
  raysmith_add_device_test(${name})
endforeach()
# A target's own folders are searched before those of the libraries that it links.
target_include_directories(release_library_binary PRIVATE library/include)
