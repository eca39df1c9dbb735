// Begins the definition of a function that the linker's --wrap puts in another's place. It may call __real_NAME.
#ifndef VB_TESTS_WRAP_H
#define VB_TESTS_WRAP_H

// NOLINTBEGIN(bugprone-macro-parentheses): a type
#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

#endif
