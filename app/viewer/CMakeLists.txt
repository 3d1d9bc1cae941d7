# The viewer is a module that `raysmith view` loads, so the program itself never needs SDL2.
pkg_check_modules(SDL2 IMPORTED_TARGET sdl2>=2.0.18)
# ui/ uses Dear ImGui's internals, which change from version to version.
execute_process(COMMAND ${PKG_CONFIG_EXECUTABLE} --modversion imgui OUTPUT_VARIABLE imgui_version
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT SDL2_FOUND)
  set(lack "SDL2 2.0.18 or later; install libsdl2-dev")
elseif(NOT imgui_version)
  set(lack "Dear ImGui 1.86 or 1.90; install libimgui-dev")
elseif(NOT imgui_version MATCHES "^1[.](86|90)")
  set(lack "Dear ImGui 1.86 or 1.90, not ${imgui_version}; put one of those in PKG_CONFIG_PATH")
endif()
if(DEFINED lack)
  message(NOTICE "raysmith: the viewer is left out. It needs ${lack}")
  set(VIEWER_NEEDS "${lack}" PARENT_SCOPE)
  return()
endif()
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET GLOBAL imgui)
set(BUILT_WITH_VIEWER ON PARENT_SCOPE)

# All but a screen. It has SDL2's headers, and calls nothing of SDL2's.
file(GLOB sources CONFIGURE_DEPENDS *.c panels/*.c ui/*.cpp)
add_library(raysmith_viewer OBJECT ${sources})
raysmith_may_include(raysmith_viewer app render scene device/data device/math)
target_include_directories(raysmith_viewer SYSTEM PUBLIC ${SDL2_INCLUDE_DIRS})
target_link_libraries(raysmith_viewer PUBLIC PkgConfig::IMGUI PkgConfig::JANSSON m)

# A module of that and a screen. It finds the editor and the renderer in the program.
set_target_properties(raysmith PROPERTIES ENABLE_EXPORTS ON)
function(raysmith_add_viewer module)
  add_library(${module} MODULE ${ARGN})
  raysmith_may_include(${module} app render scene device/data device/math)
  target_link_libraries(${module} PRIVATE raysmith_viewer)
  set_target_properties(${module} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(raysmith ${module})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS desktop/*.c)
raysmith_add_viewer(raysmith-view ${sources})
target_link_libraries(raysmith-view PRIVATE PkgConfig::SDL2)
