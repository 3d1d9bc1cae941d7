# In a build without its library, each of these checks the message that says what to install.
function(add_optional_library_test name wanted found)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE test_support)
  target_compile_definitions(${name} PRIVATE
                             BUILT_WITH_LIBRARY=$<AND:$<BOOL:${wanted}>,$<BOOL:${found}>>)
  raysmith_add_test(${name} ${name})
endfunction()

add_optional_library_test(test_assimp "${RAYSMITH_ASSIMP}" "${ASSIMP_FOUND}")
add_optional_library_test(test_draco "${RAYSMITH_DRACO}" "${DRACO_LIBRARY}")

# An empty file that is found first hides the installed library.
string(REGEX MATCH "^[0-9]*" major "${ASSIMP_VERSION}0")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/hide/libassimp.so.${major} "")
raysmith_add_test(test_assimp_hidden test_assimp hidden)
set_tests_properties(test_assimp_hidden PROPERTIES
                     ENVIRONMENT LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/hide)
