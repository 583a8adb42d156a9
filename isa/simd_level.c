#include "isa/instruction.h"

#include <stdlib.h>
#include <string.h>

static isa_simd_level processor_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                    __builtin_cpu_supports("avx512vl");
        return wide ? ISA_SIMD_AVX512 : ISA_SIMD_AVX2;
    }
#endif
    return ISA_SIMD_PORTABLE;
}

isa_simd_level isa_best_simd_level(void)
{
    isa_simd_level level = processor_level();
    const char *limit = getenv("AICSIM_SIMD");
    if (limit && strcmp(limit, "portable") == 0) {
        return ISA_SIMD_PORTABLE;
    }
    if (limit && strcmp(limit, "avx2") == 0 && level > ISA_SIMD_AVX2) {
        return ISA_SIMD_AVX2;
    }
    return level;
}
