# Each fuzz_NAME.c is a libFuzzer target. To link them, configure with
#   -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DRAYSMITH_SANITIZE=ON
#   -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link
# Other builds only compile them.
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE raysmith_scene)
endforeach()
