#include "tiles/tiles.h"

__global__[aicore] void copy(__gm__ float *x, __gm__ float *y)
{
    for (int first = 0; first < 4096; first += N) {
        tiles::copy<N>(x + first, y + first); // the user's copy
    }
}
