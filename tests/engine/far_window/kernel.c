// Parks two tokens in a window of over 4 GiB, and brings the first one back. In 32 bits the far slot's offset wraps to
// 0.
#include "c_api/asc_simd.h"

enum { TOKEN_BYTES = 64, SLOT_BYTES = 1 << 14, FAR_SLOT = 1 << 18 };

__global__ __vector__ void park(__gm__ uint8_t *near_token, __gm__ uint8_t *far_token, __gm__ uint8_t *window,
                                __gm__ uint8_t *fetched, uint32_t offset_bits)
{
    __ubuf__ uint8_t tile[TOKEN_BYTES];
    uint64_t far_offset = (uint64_t)FAR_SLOT * SLOT_BYTES;
    asc_init();
    asc_copy_gm2ub_sync(tile, near_token, TOKEN_BYTES);
    asc_copy_ub2gm_sync(window, tile, TOKEN_BYTES);
    asc_copy_gm2ub_sync(tile, far_token, TOKEN_BYTES);
    asc_copy_ub2gm_sync(window + (offset_bits == 32 ? (uint32_t)far_offset : far_offset), tile, TOKEN_BYTES);
    asc_copy_gm2ub_sync(tile, window, TOKEN_BYTES);
    asc_copy_ub2gm_sync(fetched, tile, TOKEN_BYTES);
}
