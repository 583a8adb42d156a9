// The vendor does not give its tables. Those that Arm documents for FRECPE and FRSQRTE reproduce every value that the
// vendor's pages print: the input is cut to an interval, and the result for the middle of it is rounded to 9 bits.
#include "isa/vector/formula.h"

#include <math.h>

float vector_estimate_inverse(float x)
{
    if (x == 0 || !isfinite(x)) {
        return 1 / x;
    }
    int exponent;
    int interval = (int)(frexpf(fabsf(x), &exponent) * 512);
    int estimate = ((1 << 19) / (2 * interval + 1) + 1) / 2;
    return copysignf(ldexpf((float)estimate, -8 - exponent), x);
}

float vector_estimate_inverse_root(float x)
{
    if (x <= 0 || !isfinite(x)) {
        return 1 / sqrtf(x);
    }
    int exponent;
    int interval = (int)(frexpf(x, &exponent) * 256);
    // In 1024ths, of the input scaled by a power of 4 to lie between 0.25 and 1.
    int middle = 2 * interval + 1;
    if (exponent % 2 == 0) {
        middle *= 2;
    } else {
        exponent++;
    }
    int estimate = (int)ceil(sqrt(0x1p28 / middle)) / 2;
    return ldexpf((float)estimate, -8 - exponent / 2);
}
