// A header library in the style of those that users bring: templates over the intrinsics.
#pragma once

#define TILES_DEVICE [aicore] inline

namespace tiles
{
#if defined(__CCE__) && defined(__CCE_AICORE__)
template <int Count> struct Tile {
    static constexpr int BLOCKS = Count * sizeof(float32_t) / 32;
    __ubuf__ float32_t *data;

    TILES_DEVICE explicit Tile(uint32_t address) : data((__ubuf__ float32_t *)get_imm(address))
    {
    }
    TILES_DEVICE void load(__gm__ float *from)
    {
        copy_gm_to_ubuf(data, from, 0, 1, BLOCKS, 0, 0); // the library's load
    }
    TILES_DEVICE void store(__gm__ float *to)
    {
        copy_ubuf_to_gm(to, data, 0, 1, BLOCKS, 0, 0);
    }
#ifdef __DAV_CUBE__
    TILES_DEVICE void stage(__gm__ float *from)
    {
        copy_gm_to_cbuf(data, from, 0, 1, BLOCKS, 0, 0, PAD_NONE);
    }
#endif
};
#endif

template <int Count> TILES_DEVICE void copy(__gm__ float *from, __gm__ float *to)
{
    Tile<Count> tile(0);
    set_atomic_none();
    tile.load(from);
    pipe_barrier(PIPE_ALL);
    tile.store(to);
    pipe_barrier(PIPE_ALL);
}

template <class Shape> __global__[aicore] void copy_entry(__gm__ float *from, __gm__ float *to)
{
    copy<Shape::COUNT>(from, to);
}

template <class Shape> __attribute__((noinline)) void launch_copy(float *from, float *to)
{
    copy_entry<Shape><<<1, nullptr, nullptr>>>(from, to);
}
} // namespace tiles
