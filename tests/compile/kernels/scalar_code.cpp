// Entries that do what a card cannot, and their sound twins. A comment marks each line that a test expects.
#include "c_api/asc_simd.h"

#include <math.h>
#include <stdlib.h>

#define ENTRY extern "C" __global__ __vector__ void

static int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); // recurses
}

struct Shape {
    virtual int sides() const
    {
        return 3;
    }
};

ENTRY banned(__gm__ int32_t *y, int32_t n)
{
    // None of it runs, and the vendor's compiler would refuse it all the same.
    if (n < 0) {
        Shape shape;
        const Shape *any = &shape;
        y[0] = fibonacci(-n);
        y[1] = any->sides();                      // dispatches
        y[2] = (int32_t)(uintptr_t)malloc(n & 8); // allocates
    }
}

ENTRY doubtful(__gm__ int32_t *y, int32_t n)
{
    y[0] = (int32_t)(n * 0.1);             // in double
    y[1] = (int32_t)(100 * sinf(n * 1.f)); // in libm
}

ENTRY folded(__gm__ int32_t *y, int32_t n)
{
    half scale = 0.5;
    if (sizeof(half) == 4) {
        y[0] = fibonacci(n);
    }
    y[0] = (int32_t)(scale * (half)n + (float)(1.0 / 4) * 4 + (float)exp(0.0));
    y[1] = (int32_t)sqrt((float)n) + abs(-n) + min(n, 3U) + max(n, 100);
    printf("%f\n", (float)n);
}

__attribute__((noinline)) static void count_up(int32_t *values, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        values[i] = i; // through a pointer
    }
}

template <int Count> static int32_t last_of_table(int32_t n)
{
    int32_t table[Count]; // on the stack
    count_up(table, n);
    return table[n - 1];
}

ENTRY deep_stack(__gm__ int32_t *y, int32_t n)
{
    int32_t first[4000];
    count_up(first, n);
    y[0] = last_of_table<5000>(n) + first[n - 1];
}

ENTRY stack_in_turn(__gm__ int32_t *y, int32_t n)
{
    y[0] = last_of_table<5000>(n) + last_of_table<5001>(n);
}

ENTRY overrun_in_callee(__gm__ int32_t *y, int32_t n)
{
    y[0] = last_of_table<8>(n);
}

ENTRY overrun_by_index(__gm__ int32_t *y, int32_t n)
{
    int32_t strides[8];
    count_up(strides, 8);
    y[0] = strides[n]; // by an index
}

__attribute__((noinline)) static void set_ninth(int32_t *table)
{
    table[8] = 1; // at a fixed place
}

// One caller's table is long enough, and the other's is not.
ENTRY overrun_for_one_caller(__gm__ int32_t *y, int32_t n)
{
    int32_t wide[9], narrow[8] = {};
    set_ninth(wide);
    if (n > 0) {
        set_ninth(narrow);
    }
    y[0] = wide[8] + narrow[0];
}

__attribute__((noinline)) static int32_t element_beside_own_array(const int32_t *table, int32_t index)
{
    int32_t own[4];
    count_up(own, 4);
    return table[index] + own[0]; // in a deeper frame
}

// The array of the first call is gone by the second, and this one must still be guarded.
ENTRY read_near_array(__gm__ int32_t *y, int32_t n)
{
    int32_t outer[8];
    count_up(outer, 8);
    y[1] = last_of_table<4>(4);
    y[0] = element_beside_own_array(outer, n);
}

ENTRY divide(__gm__ int32_t *y, int32_t n)
{
    y[0] = 7 / n; // divides
    y[1] = (INT32_MIN + n + 1) / (n - 1 + (n != 0));
}

ENTRY divide_lowest(__gm__ int32_t *y, int32_t n)
{
    [[maybe_unused]] int32_t ignored = 7 % (n + 1);
    y[0] = INT32_MIN / n;
    y[1] = INT32_MIN % n;
}

static int32_t next_tile;
static int32_t same_for_all;
__BLOCK_LOCAL__ int32_t own_total = 5;

ENTRY shared_counter(__gm__ int32_t *, int32_t)
{
    printf("%d\n", next_tile++); // shares
}

// Enough calls that the cores take turns.
ENTRY own_variables(__gm__ int32_t *, int32_t n)
{
    same_for_all = n;
    for (int i = 0; i < 1000; i++) {
        own_total += (int32_t)block_idx;
        asc_set_vector_mask(0, 1);
    }
    assert(own_total == 5 + 1000 * block_idx && same_for_all == n);
}

ENTRY offset_as_pointer(__gm__ int32_t *y, int32_t n)
{
    asc_init();
    __ubuf__ int32_t *start = (__ubuf__ int32_t *)0;
    start[0] = n;
    *(__ubuf__ int32_t *)(uintptr_t)4 = n + 1;
    asc_sync_pipe(PIPE_ALL);
    asc_copy_ub2gm_align(y, start, 2 * sizeof(int32_t));
}

struct Pair {
    int32_t first, second;
};

struct Wide {
    int32_t values[6];
};

// A small struct travels in registers, and a large one in memory.
template <class T, int Scale> __global__ __vector__ void by_value(Pair pair, __gm__ T *y, Wide wide, T n)
{
    y[0] = Scale * pair.second + n;
    y[1] = wide.values[5];
}

ENTRY sized_by_struct(Wide wide)
{
    assert(wide.values[5] == 6);
}
