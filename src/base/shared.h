// Lets one header declare a struct for both C and GLSL. Shaders use the scalar block layout, which is C's.
#ifndef VB_BASE_SHARED_H
#define VB_BASE_SHARED_H

#ifdef VULKAN // defined by the GLSL compiler

#define SHARED_STRUCT(name) struct name

#else

#include <stdint.h>

#define SHARED_STRUCT(name)   \
    typedef struct name name; \
    struct name

typedef uint32_t uint;
typedef float vec2[2], vec3[3], vec4[4];
typedef uint32_t uvec2[2], uvec4[4];
typedef float mat3[3][3], mat4[4][4]; // by columns

#endif

#endif
