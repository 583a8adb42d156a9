// Splits a count among cores as the measured kernels do: the first few take one more.
#ifndef SILICON_SHARES_H
#define SILICON_SHARES_H

#include "lib/integers.h"

typedef struct {
    int64_t first, end;
} Share;

LIB_SHARED Share share_of(int64_t count, int64_t parts, int64_t part)
{
    int64_t first = part * (count / parts) + min_of(part, count % parts);
    Share share = {first, first + count / parts + (part < count % parts)};
    return share;
}

#endif
