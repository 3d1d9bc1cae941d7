# What `cmake --install` gives. Each file finds the others by relative paths, so the tree can move.
set(data ${CMAKE_INSTALL_DATADIR})
set(source ${CMAKE_CURRENT_SOURCE_DIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})

install(TARGETS raysmith)
if(BUILT_WITH_VIEWER)
  install(TARGETS raysmith-view LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/raysmith)
  install(FILES raysmith.desktop DESTINATION ${data}/applications)
  install(FILES raysmith.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()
if(BUILT_WITH_WEB)
  install(TARGETS raysmith-web LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/raysmith)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/ DESTINATION ${data}/raysmith/examples
        PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC PATTERN *.md EXCLUDE)
# The source is not installed, so links into it become plain text.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page ${pages})
  cmake_path(GET page FILENAME name)
  file(READ ${page} text)
  string(REGEX REPLACE "\\[([^]]*)\\]\\(\\.\\./[a-z.][^)]*\\)" "\\1" text "${text}")
  file(WRITE ${made}/docs/${name} "${text}")
  install(FILES ${made}/docs/${name} DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
endforeach()

# The library, and the two ways to find it.
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/raysmith)
set_target_properties(raysmith_library PROPERTIES EXPORT_NAME raysmith)
install(TARGETS raysmith_library EXPORT raysmith INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/render/raysmith.h TYPE INCLUDE)
install(EXPORT raysmith NAMESPACE raysmith:: FILE raysmith-targets.cmake DESTINATION ${cmake_folder})
include(CMakePackageConfigHelpers)
write_basic_package_version_file(raysmith-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES raysmith-config.cmake ${made}/raysmith-config-version.cmake DESTINATION ${cmake_folder})
file(RELATIVE_PATH headers_from_libdir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(raysmith.pc.in raysmith.pc @ONLY)
install(FILES ${made}/raysmith.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The rest is made from the program's own tables, and so cannot drift from it.
add_executable(write_commands write_commands.c)
raysmith_may_include(write_commands app render scene device/data device/math)
target_link_libraries(write_commands PRIVATE raysmith_commands)
configure_file(raysmith.1.in raysmith.1.in @ONLY)

function(install_description format template name folder)
  add_custom_command(OUTPUT ${name} DEPENDS write_commands ${template} VERBATIM
                     COMMAND write_commands ${format} ${template} > ${name})
  target_sources(raysmith_descriptions PRIVATE ${name})
  install(FILES ${made}/${name} DESTINATION ${folder})
endfunction()

add_executable(write_schema write_schema.c)
raysmith_may_include(write_schema scene device/data device/math)
target_link_libraries(write_schema PRIVATE raysmith_scene)
add_custom_command(OUTPUT scene.schema.json DEPENDS write_schema scene.schema.in.json VERBATIM
  COMMAND write_schema ${source}/scene.schema.in.json scene.schema.json)
add_custom_target(raysmith_descriptions ALL DEPENDS scene.schema.json)
install(FILES ${made}/scene.schema.json DESTINATION ${data}/raysmith)

install_description(man ${made}/raysmith.1.in raysmith.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_description(bash ${source}/completion.bash.in raysmith ${data}/bash-completion/completions)
install_description(zsh ${source}/completion.zsh.in _raysmith ${data}/zsh/vendor-completions)
install_description(fish ${source}/completion.fish.in raysmith.fish ${data}/fish/vendor_completions.d)

include(package.cmake)
