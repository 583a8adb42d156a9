#include "tiles/tiles.h"

__global__[aicore] void stage(__gm__ float *x)
{
    tiles::Tile<64>(0).stage(x);
#ifdef WITH_PARTNER
    wait_flag_dev(0);
#endif
}
