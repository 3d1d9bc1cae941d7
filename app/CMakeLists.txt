# The program but for its main(), which tests and the manual's generator link too.
file(GLOB sources CONFIGURE_DEPENDS cli/*.c console/*.c batch/*.c suite/*.c)
list(FILTER sources EXCLUDE REGEX "/main[.]c$")
add_library(raysmith_commands STATIC ${sources})
raysmith_may_include(raysmith_commands app render scene device/data device/math)
target_link_libraries(raysmith_commands PUBLIC raysmith_render)

add_executable(raysmith cli/main.c)
raysmith_may_include(raysmith app render scene device/data device/math)
target_link_libraries(raysmith PRIVATE raysmith_commands)
set_target_properties(raysmith PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB sources CONFIGURE_DEPENDS editor/*.c)
add_library(raysmith_editor STATIC ${sources})
raysmith_may_include(raysmith_editor app/editor render scene device/data device/math)
target_link_libraries(raysmith_editor PUBLIC raysmith_render)
# Whole, since it is the viewer's module that calls it.
target_link_libraries(raysmith PRIVATE -Wl,--whole-archive raysmith_editor -Wl,--no-whole-archive)
add_subdirectory(viewer)
add_subdirectory(web)

# What this build holds, for --version, `raysmith devices` and the package.
list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^([^-]+)$" "sm_\\1 compute_\\1" OUTPUT_VARIABLE gpus)
list(TRANSFORM gpus REPLACE "(.+)-real" "sm_\\1")
list(TRANSFORM gpus REPLACE "(.+)-virtual" "compute_\\1")
list(JOIN gpus " " gpus)
if(BUILT_WITH_ASSIMP)
  target_include_directories(raysmith_commands SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
endif()
file(RELATIVE_PATH viewer_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/raysmith)
configure_file(cli/build_facts.h.in ${PROJECT_BINARY_DIR}/generated/raysmith/build_facts.h @ONLY)
target_include_directories(raysmith_commands PUBLIC ${PROJECT_BINARY_DIR}/generated/raysmith)

add_subdirectory(python)
if(NOT SKBUILD)
  add_subdirectory(install)
endif()
