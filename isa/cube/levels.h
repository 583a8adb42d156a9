// Some files are compiled once for each SIMD level, with CUBE_LEVEL set to its name, which ends their functions' names.
#pragma once

#include "isa/instruction.h"

#define CUBE_PASTE(name_, level_) name_##_##level_
#define CUBE_NAME(name_, level_) CUBE_PASTE(name_, level_)
#define CUBE_AT_THIS_LEVEL(name_) CUBE_NAME(name_, CUBE_LEVEL)

// For a function whose constant arguments should give each caller a loop of its own.
#define CUBE_INLINE static inline __attribute__((always_inline))

// The function for an isa_simd_level.
#ifdef __x86_64__
#define CUBE_AT_LEVEL(name_, simd_)                                                                                    \
    ((__typeof__(&name_##_portable)[]){name_##_portable, name_##_avx2, name_##_avx512}[simd_])
#else
#define CUBE_AT_LEVEL(name_, simd_) ((void)(simd_), name_##_portable)
#endif
