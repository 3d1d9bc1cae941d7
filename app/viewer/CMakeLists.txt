# The viewer is a module that `raysmith view` loads, so the program itself never needs SDL2.
pkg_check_modules(SDL2 IMPORTED_TARGET sdl2>=2.0.18)
pkg_check_modules(IMGUI IMPORTED_TARGET imgui=1.86)
if(NOT SDL2_FOUND OR NOT IMGUI_FOUND)
  message(STATUS "The viewer is left out: it needs SDL2 (libsdl2-dev) and Dear ImGui 1.86 (libimgui-dev)")
  return()
endif()
set(BUILT_WITH_VIEWER ON PARENT_SCOPE)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(raysmith-view MODULE ${sources})
raysmith_may_include(raysmith-view app render scene device/data device/math)
target_link_libraries(raysmith-view PRIVATE PkgConfig::SDL2 PkgConfig::IMGUI PkgConfig::JANSSON m)
set_target_properties(raysmith-view PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The module finds the editor and the renderer in the program.
set_target_properties(raysmith PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(raysmith raysmith-view)
