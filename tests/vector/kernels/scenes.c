#include "c_api/asc_simd.h"

__global__ __vector__ void scales_by_table(__gm__ int32_t *y)
{
    __ubuf__ uint64_t table[16];
    __ubuf__ int16_t source[16];
    __ubuf__ int8_t scaled[32];
    float scales[16];
    int16_t offsets[16];
    bool signs[16];
    for (int i = 0; i < 16; i++) {
        scales[i] = (float)i;
        offsets[i] = -1;
        signs[i] = true;
    }
    asc_set_deq_scale(table, scales, offsets, signs);
    asc_duplicate_sync(source, 3, 16);
    asc_vdeq_int162b8_l_sync(scaled, source, 16);
    assert(scaled[0] == -1 && scaled[15] == 44);
}

__global__ __vector__ void transposes_by_list(__gm__ int32_t *y)
{
    __ubuf__ int16_t source[256], target[256];
    __ubuf__ uint64_t lists[32];
    for (int i = 0; i < 256; i++) {
        source[i] = (int16_t)i;
    }
    for (int row = 0; row < 16; row++) {
        lists[row] = (uint64_t)(target + 16 * row);
        lists[16 + row] = (uint64_t)(source + 16 * row);
    }
    vld_va_reg(VA0, lists, L128);
    vld_va_reg(VA1, lists, H128);
    vld_va_reg(VA2, lists + 16, L128);
    vld_va_reg(VA3, lists + 16, H128);
    asc_sync();
    scatter_vnchwconv_b16(VA0, VA2, 1, 0, 0);
    asc_sync();
    assert(target[16 * 13 + 9] == 16 * 9 + 13);
}

// With plain stores the cores would overwrite each other's part of the line.
__global__ __vector__ void shares_a_line(__gm__ int32_t *y)
{
    int32_t own = (int32_t)get_block_idx();
    st_dev(own + 40, y + own, 0);
    assert(ld_dev(y + own, 0) == (uint64_t)own + 40);
}

__global__ __vector__ void counts_atomically(__gm__ int32_t *y)
{
    set_st_atomic_cfg(ATOMIC_S32, ATOMIC_SUM);
    st_atomic(5, y + 1);
    st_atomic(-2, y + 1);
    assert(ld_dev(y + 1, 0) == 3);
}

__global__ __vector__ void traps(__gm__ int32_t *y)
{
    trap();
}

__global__ __vector__ void inherits_atomic_mode(__gm__ int32_t *y)
{
    __ubuf__ int32_t tile[16];
    asc_duplicate_sync(tile, 1, 16);
    asc_copy_ub2gm_sync(y, tile, sizeof tile);
}

__global__ __vector__ void gathers_over_its_table(__gm__ int32_t *y)
{
    __ubuf__ float table[128];
    __ubuf__ uint32_t offsets[64];
    asc_duplicate_sync(table, 1, 128);
    asc_duplicate_sync(offsets, 100 * sizeof(float), 64);
    asc_gather_sync(table + 64, table, offsets, 64);
}

__global__ __vector__ void gathers_over_its_indices(__gm__ int32_t *y)
{
    __ubuf__ int32_t rows[64];
    asc_duplicate_sync(rows, 0, 64);
    for (int i = 0; i < 8; i++) {
        asc_copy_gm2ub(rows + 8 * i, y + 8 * rows[20 + i], 32);
    }
    asc_sync();
}

__global__ __vector__ void refills_without_a_flag(__gm__ int32_t *y)
{
    __ubuf__ int32_t list[8];
    int32_t sum = 0;
    asc_copy_gm2ub_sync(list, y, sizeof list);
    for (int i = 0; i < 16; i++) {
        sum += list[i % 8];
        if (i == 7) {
            asc_copy_gm2ub(list, y + 8, sizeof list);
        }
    }
    assert(sum == 0);
}

__global__ __vector__ void sums_garbage(__gm__ int32_t *y)
{
    __ubuf__ float tile[64];
    asc_duplicate_sync(tile, 1, 60);
    asc_init();
    vcadd(tile, tile, 1, 1, 1, 8, true);
    asc_sync();
    y[0] = (int32_t)get_acc_val();
}

__global__ __vector__ void estimates(__gm__ float *y)
{
    __ubuf__ float tile[16];
    asc_init();
    asc_duplicate_sync(tile, 4, 16);
    asc_rsqrt(tile, tile, 16);
    asc_sync();
    asc_copy_ub2gm_sync(y, tile, sizeof tile);
}
