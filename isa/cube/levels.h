// Names for the functions that are compiled once for each SIMD level, with CUBE_LEVEL set to its name.
#pragma once

#include "isa/instruction.h"

#define CUBE_PASTE(name_, level_) name_##_##level_
#define CUBE_NAME(name_, level_) CUBE_PASTE(name_, level_)
#define CUBE_AT_THIS_LEVEL(name_) CUBE_NAME(name_, CUBE_LEVEL)

#ifdef __x86_64__
#define CUBE_AT_LEVEL(name_, simd_)                                                                                    \
    ((simd_) == ISA_SIMD_AVX512 ? name_##_avx512 : (simd_) == ISA_SIMD_AVX2 ? name_##_avx2 : name_##_portable)
#else
#define CUBE_AT_LEVEL(name_, simd_) ((void)(simd_), name_##_portable)
#endif
