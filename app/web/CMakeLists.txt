# The viewer with a browser for its screen: a module that only `raysmith view --serve` loads.
pkg_check_modules(WEB IMPORTED_TARGET GLOBAL libwebsockets>=4.1 libturbojpeg)
if(NOT BUILT_WITH_VIEWER OR NOT WEB_FOUND)
  message(NOTICE "raysmith: --serve is left out. It needs the viewer, libwebsockets-dev and libturbojpeg0-dev")
  return()
endif()
set(BUILT_WITH_WEB ON PARENT_SCOPE)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(screen|drawing)[.]c$")
add_library(raysmith_serving STATIC ${sources})
raysmith_may_include(raysmith_serving app render scene device/data device/math)
target_include_directories(raysmith_serving SYSTEM PUBLIC ${SDL2_INCLUDE_DIRS})
target_link_libraries(raysmith_serving PUBLIC PkgConfig::WEB PkgConfig::CODECS PkgConfig::JANSSON)

raysmith_add_viewer(raysmith-web screen.c drawing.c)
target_link_libraries(raysmith-web PRIVATE raysmith_serving)
target_link_options(raysmith-web PRIVATE LINKER:--as-needed)

file(GLOB page CONFIGURE_DEPENDS page/*)
set_source_files_properties(page.c PROPERTIES OBJECT_DEPENDS "${page}"
                            COMPILE_DEFINITIONS PAGE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/page")
