// lint: -DELEMENT=half
// z = op(x, y), element by element. Each vector core takes a run of tiles through load, compute and store.
//
// The host step defines ELEMENT, the type in GM, and INTEGER if that is one. Where the arithmetic has to be done in
// float, it also defines WIDEN and NARROW as the two conversion calls.
#include "c_api/asc_simd.h"

#include "lib/integers.h"
#include "lib/tpipe.h"
#include "operation.h"

#ifdef WIDEN
typedef float Number;
#else
typedef ELEMENT Number;
#endif

typedef struct {
    uint32_t op;
    TQue x, y, z;
    LocalTensor wide_x, wide_y;
} Stages;

#ifndef INTEGER
// The tanh form, as x / (1 + exp(-2u)) with u = sqrt(2 / pi) (x + 0.044715 x^3).
static __aicore__ inline void gelu(__ubuf__ Number *z, __ubuf__ Number *x, uint32_t count)
{
    asc_mul(z, x, x, count);
    asc_sync_pipe(PIPE_V);
    asc_mul(z, z, x, count);
    asc_sync_pipe(PIPE_V);
    asc_mul_scalar(z, z, (Number)0.044715F, count);
    asc_sync_pipe(PIPE_V);
    asc_add(z, x, z, count);
    asc_sync_pipe(PIPE_V);
    asc_mul_scalar(z, z, (Number)-1.5957691F, count);
    asc_sync_pipe(PIPE_V);
    asc_exp(z, z, count);
    asc_sync_pipe(PIPE_V);
    asc_add_scalar(z, z, (Number)1, count);
    asc_sync_pipe(PIPE_V);
    asc_div(z, x, z, count);
}
#endif

static __aicore__ inline void apply(uint32_t op, __ubuf__ Number *z, __ubuf__ Number *x, __ubuf__ Number *y,
                                    uint32_t count)
{
    switch (op) {
    case OP_ADD:
        asc_add(z, x, y, count);
        break;
    case OP_SUB:
        asc_sub(z, x, y, count);
        break;
    case OP_MUL:
        asc_mul(z, x, y, count);
        break;
#ifdef INTEGER
    case OP_RELU:
        asc_max_scalar(z, x, (Number)0, count);
        break;
#else
    case OP_RELU:
        asc_relu(z, x, count);
        break;
    case OP_EXP:
        asc_exp(z, x, count);
        break;
    case OP_GELU:
        gelu(z, x, count);
        break;
#endif
    }
}

static __aicore__ inline void copy_in(TQue *queue, __gm__ ELEMENT *source, uint32_t count)
{
    LocalTensor tile = tque_alloc(queue);
    asc_copy_gm2ub_align((__ubuf__ ELEMENT *)tile, source, count * sizeof(ELEMENT));
    tque_enque(queue, tile);
}

static __aicore__ inline void compute(Stages *stages, uint32_t count)
{
    bool binary = IS_BINARY(stages->op);
    __ubuf__ ELEMENT *x = (__ubuf__ ELEMENT *)tque_deque(&stages->x);
    __ubuf__ ELEMENT *y = binary ? (__ubuf__ ELEMENT *)tque_deque(&stages->y) : x;
    __ubuf__ ELEMENT *z = (__ubuf__ ELEMENT *)tque_alloc(&stages->z);
#ifdef WIDEN
    __ubuf__ float *wide_x = (__ubuf__ float *)stages->wide_x, *wide_y = (__ubuf__ float *)stages->wide_y;
    WIDEN(wide_x, x, count);
    if (binary) {
        if (stages->z.slot_count > 1) {
            asc_sync_pipe(PIPE_V); // the tile before may still be reading wide_y
        }
        WIDEN(wide_y, y, count);
    }
    asc_sync_pipe(PIPE_V);
    apply(stages->op, wide_y, wide_x, wide_y, count);
    asc_sync_pipe(PIPE_V);
    NARROW(z, wide_y, count);
#else
    apply(stages->op, z, x, y, count);
#endif
    tque_enque(&stages->z, (LocalTensor)z);
    tque_free(&stages->x, (LocalTensor)x);
    if (binary) {
        tque_free(&stages->y, (LocalTensor)y);
    }
}

static __aicore__ inline void copy_out(TQue *queue, __gm__ ELEMENT *target, uint32_t count)
{
    LocalTensor tile = tque_deque(queue);
    asc_copy_ub2gm_align(target, (__ubuf__ ELEMENT *)tile, count * sizeof(ELEMENT));
    tque_free(queue, tile);
}

__global__ __vector__ void elementwise(__gm__ ELEMENT *x, __gm__ ELEMENT *y, __gm__ ELEMENT *z, uint32_t op,
                                       int64_t elements, uint32_t tile, uint32_t buffers)
{
    asc_init();
    TPipe pipe;
    Stages stages;
    stages.op = op;
    tpipe_init(&pipe);
    tpipe_init_queue(&pipe, &stages.x, TPOSITION_VECIN, "x", buffers, tile * sizeof(ELEMENT));
    if (IS_BINARY(op)) {
        tpipe_init_queue(&pipe, &stages.y, TPOSITION_VECIN, "y", buffers, tile * sizeof(ELEMENT));
    }
    tpipe_init_queue(&pipe, &stages.z, TPOSITION_VECOUT, "z", buffers, tile * sizeof(ELEMENT));
#ifdef WIDEN
    stages.wide_x = tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "wide_x", tile * sizeof(float));
    stages.wide_y = tpipe_init_buffer(&pipe, TPOSITION_VECCALC, "wide_y", tile * sizeof(float));
#endif

    int64_t share = ceil_div(ceil_div(elements, tile), asc_get_block_num()) * tile;
    int64_t first = asc_get_block_idx() * share, end = min_of(first + share, elements);
    for (int64_t offset = first; offset < end; offset += tile) {
        uint32_t count = (uint32_t)min_of(tile, end - offset);
        copy_in(&stages.x, x + offset, count);
        if (IS_BINARY(op)) {
            copy_in(&stages.y, y + offset, count);
        }
        compute(&stages, count);
        copy_out(&stages.z, z + offset, count);
    }
    tpipe_destroy(&pipe);
}
