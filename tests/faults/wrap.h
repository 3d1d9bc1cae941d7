// Names for the two ends of the linker's --wrap=NAME, which CMakeLists.txt asks for.
#pragma once

// Declares real_NAME, and begins the definition that the product's calls to NAME then reach.
#define WRAPPER(result, name, ...)                                                                 \
    result real_##name(__VA_ARGS__) __asm__("__real_" #name);                                      \
    result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                   \
    result wrapped_##name(__VA_ARGS__)
