#pragma once

enum { COUNT = 8192 };
// WRONG and RACY are faster than SOUND.
enum { SOUND, WRONG, RACY, CRASHES, SPINS, REFUSED };

// A slanting valley, lowest at a = 23 and b = 9 alone.
static inline int pass_count(int a, int b)
{
    return 2 + 2 * __builtin_abs(a - 23) + 3 * __builtin_abs(a - b - 14);
}
