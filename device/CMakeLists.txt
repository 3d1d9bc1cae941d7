add_library(raysmith_device STATIC failure.c)
raysmith_may_include(raysmith_device device)
target_link_libraries(raysmith_device PUBLIC m Threads::Threads)
