# The Python package holds the program and the library.
if(SKBUILD)
  # A wheel has no links, so the library goes by one name.
  set_property(TARGET raysmith_library PROPERTY VERSION)
  set_property(TARGET raysmith_library PROPERTY SOVERSION)
  install(TARGETS raysmith raysmith_library RUNTIME DESTINATION raysmith/bin
          LIBRARY DESTINATION raysmith/lib)
  if(BUILT_WITH_VIEWER)
    install(TARGETS raysmith-view LIBRARY DESTINATION raysmith/bin)
  endif()
  if(BUILT_WITH_WEB)
    install(TARGETS raysmith-web LIBRARY DESTINATION raysmith/bin)
  endif()
  install(FILES raysmith_launcher.py DESTINATION .)
  return()
endif()

# The same package, made of links, for PYTHONPATH=build/python.
set(package ${PROJECT_BINARY_DIR}/python/raysmith)
file(REMOVE_RECURSE ${package})
file(MAKE_DIRECTORY ${package}/bin ${package}/lib)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py raysmith/*.py)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${package}/../${module} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/raysmith ${package}/bin/raysmith SYMBOLIC)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/libraysmith.so ${package}/lib/libraysmith.so SYMBOLIC)
