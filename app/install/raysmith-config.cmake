# find_package(raysmith) gives the target raysmith::raysmith.
include("${CMAKE_CURRENT_LIST_DIR}/raysmith-targets.cmake")
