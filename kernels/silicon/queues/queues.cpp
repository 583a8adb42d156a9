// z = relu(x0), x0 + x1 or x0 + x1 + x2 + x3. Each vector core takes a run of tiles through one queue for each tensor.
#include "kernel_operator.h"

using namespace AscendC;

template <typename T> class Stages
{
  public:
    __aicore__ inline Stages(TPipe &pipe, uint32_t inputs, uint32_t tile, uint32_t buffers) : inputs(inputs), tile(tile)
    {
        for (uint32_t i = 0; i < inputs; i++) {
            pipe.InitBuffer(in[i], buffers, tile * sizeof(T));
        }
        if (inputs == MAX_INPUTS) {
            pipe.InitBuffer(partial_sum, tile * sizeof(T));
        }
        pipe.InitBuffer(out, buffers, tile * sizeof(T));
    }

    __aicore__ inline void copy_in(uint32_t input, const GlobalTensor<T> &source)
    {
        LocalTensor<T> x = in[input].template AllocTensor<T>();
        DataCopy(x, source, tile);
        in[input].EnQue(x);
    }

    __aicore__ inline void compute()
    {
        LocalTensor<T> x[MAX_INPUTS];
        for (uint32_t i = 0; i < inputs; i++) {
            x[i] = in[i].template DeQue<T>();
        }
        LocalTensor<T> z = out.template AllocTensor<T>();
        if (inputs == 1) {
            Relu(z, x[0], tile);
        } else if (inputs == 2) {
            Add(z, x[0], x[1], tile);
        } else {
            LocalTensor<T> sum = partial_sum.template Get<T>();
            Add(sum, x[0], x[1], tile);
            Add(sum, sum, x[2], tile);
            Add(z, sum, x[3], tile);
        }
        out.EnQue(z);
        for (uint32_t i = 0; i < inputs; i++) {
            in[i].FreeTensor(x[i]);
        }
    }

    __aicore__ inline void copy_out(const GlobalTensor<T> &target)
    {
        LocalTensor<T> z = out.template DeQue<T>();
        DataCopy(target, z, tile);
        out.FreeTensor(z);
    }

  private:
    static constexpr uint32_t MAX_INPUTS = 4;
    uint32_t inputs, tile;
    TQue<TPosition::VECIN, 1> in[MAX_INPUTS];
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> partial_sum;
};

// The inputs lie one after another in `x`.
template <typename T>
__aicore__ inline void run(GM_ADDR x, GM_ADDR z, uint32_t inputs, uint32_t elements, uint32_t share, uint32_t tile,
                           uint32_t buffers)
{
    GlobalTensor<T> x_gm, z_gm;
    x_gm.SetGlobalBuffer((__gm__ T *)x);
    z_gm.SetGlobalBuffer((__gm__ T *)z);
    TPipe pipe;
    Stages<T> stages(pipe, inputs, tile, buffers);
    uint32_t first = GetBlockIdx() * share;
    for (uint32_t offset = first; offset < first + share && offset < elements; offset += tile) {
        for (uint32_t i = 0; i < inputs; i++) {
            stages.copy_in(i, x_gm[i * elements + offset]);
        }
        stages.compute();
        stages.copy_out(z_gm[offset]);
    }
}

extern "C" __global__ __vector__ void queues_fp16(GM_ADDR x, GM_ADDR z, uint32_t inputs, uint32_t elements,
                                                  uint32_t share, uint32_t tile, uint32_t buffers)
{
    run<half>(x, z, inputs, elements, share, tile, buffers);
}

extern "C" __global__ __vector__ void queues_fp32(GM_ADDR x, GM_ADDR z, uint32_t inputs, uint32_t elements,
                                                  uint32_t share, uint32_t tile, uint32_t buffers)
{
    run<float>(x, z, inputs, elements, share, tile, buffers);
}
