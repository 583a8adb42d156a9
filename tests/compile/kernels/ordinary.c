// Ordinary C around on-chip arrays. Each entry copies the two numbers of its own choice to y.
#include "c_api/asc_simd.h"

typedef __ubuf__ int32_t on_chip_int;
typedef struct {
    uint8_t tag;
    int32_t value;
} padded;
typedef struct {
    int32_t values[16];
} wide;

static __gm__ const int32_t table[8] = {11, 12};

static void put_out(__gm__ int32_t *y, __ubuf__ int32_t *pair)
{
    asc_set_atomic_none();
    asc_sync_pipe(PIPE_ALL);
    asc_copy_ub2gm_align(y, pair, 2 * sizeof(int32_t));
}

__global__ __vector__ void qualified_typedef(__gm__ int32_t *y, int32_t n)
{
    on_chip_int pair[8], *second = pair + 1;
    pair[0] = n;
    *second = sizeof pair;
    put_out(y, pair);
}

__global__ __vector__ void anonymous_struct(__gm__ int32_t *y, int32_t n)
{
    __ubuf__ struct {
        int32_t pair[8];
    } 缓冲;
    缓冲.pair[0] = n;
    缓冲.pair[1] = sizeof 缓冲;
    put_out(y, 缓冲.pair);
}

__global__ __vector__ void same_name(__gm__ int32_t *y, int32_t n)
{
    __ubuf__ int32_t value[8];
    int32_t total = 0;
    for (int value = 0; value < n; value++) {
        total += value;
    }
    value[0] = total;
    value[1] = offsetof(padded, value);
    put_out(y, value);
}

__global__ __vector__ void padding(__gm__ int32_t *y, int32_t n)
{
    __ubuf__ padded items[2];
    __ubuf__ int32_t pair[8];
    items[0].tag = 1;
    items[0].value = n;
    asc_sync_pipe(PIPE_ALL);
    items[1] = items[0];
    pair[0] = items[1].tag;
    pair[1] = items[1].value;
    put_out(y, pair);
}

__global__ __vector__ void constant_table(__gm__ int32_t *y, int32_t n)
{
    __ubuf__ int32_t pair[8];
    asc_copy_gm2ub(pair, (__gm__ int32_t *)table, n * sizeof table / n);
    put_out(y, pair);
}

__attribute__((noinline)) static int32_t element_of(wide all, int32_t position)
{
    return all.values[position];
}

// The count of the last call depends on a value that a pipe made, and that only a struct passed by value reads.
__global__ __vector__ void struct_by_value(__gm__ int32_t *y, int32_t n)
{
    __ubuf__ int32_t counts[16], pair[4096];
    asc_duplicate_sync(counts, 4096, 16);
    asc_duplicate(pair, n, element_of(*(__ubuf__ wide *)counts, n));
    put_out(y, pair);
}
