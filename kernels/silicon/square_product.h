// The product of two squares of 128 x 128 halves, through queues of one slot each.
#ifndef SILICON_SQUARE_PRODUCT_H
#define SILICON_SQUARE_PRODUCT_H

#include "kernel_operator.h"

class SquareProduct
{
  public:
    static constexpr uint32_t SIDE = 128, SQUARE = SIDE * SIDE;

    __aicore__ inline explicit SquareProduct(AscendC::TPipe &pipe)
    {
        pipe.InitBuffer(a1, 1, SQUARE * sizeof(half));
        pipe.InitBuffer(b1, 1, SQUARE * sizeof(half));
        pipe.InitBuffer(a2, 1, SQUARE * sizeof(half));
        pipe.InitBuffer(b2, 1, SQUARE * sizeof(half));
        pipe.InitBuffer(co1, 1, SQUARE * sizeof(float));
    }

    // The rows of B are contiguous. The result is the caller's until `release`.
    __aicore__ inline AscendC::LocalTensor<float> multiply(const AscendC::GlobalTensor<half> &a, uint16_t a_pitch,
                                                           const AscendC::GlobalTensor<half> &b)
    {
        load_l1(a1, a, a_pitch);
        load_l1(b1, b, SIDE);
        load_l0(a2, a1, false);
        load_l0(b2, b1, true);
        AscendC::LocalTensor<half> left = a2.DeQue<half>(), right = b2.DeQue<half>();
        AscendC::LocalTensor<float> c = co1.AllocTensor<float>();
        AscendC::MmadParams shape;
        shape.m = shape.n = shape.k = SIDE;
        AscendC::Mmad(c, left, right, shape);
        co1.EnQue(c);
        a2.FreeTensor(left);
        b2.FreeTensor(right);
        return co1.DeQue<float>();
    }

    __aicore__ inline void release(AscendC::LocalTensor<float> &c)
    {
        co1.FreeTensor(c);
    }

    __aicore__ static inline void store(const AscendC::GlobalTensor<float> &target,
                                        const AscendC::LocalTensor<float> &c, uint16_t rows)
    {
        AscendC::Fixpipe(target, c, AscendC::FixpipeParamsV220(SIDE, rows, SIDE, SIDE, false));
    }

  private:
    static constexpr uint32_t FRACTAL = 16 * 16, FRACTALS_ACROSS = SIDE / 16;

    template <typename Queue>
    __aicore__ static inline void load_l1(Queue &queue, const AscendC::GlobalTensor<half> &source, uint16_t pitch)
    {
        AscendC::LocalTensor<half> square = queue.template AllocTensor<half>();
        AscendC::DataCopy(square, source, AscendC::Nd2NzParams(1, SIDE, SIDE, 0, pitch, SIDE, 1, 0));
        queue.EnQue(square);
    }

    template <typename To, typename From> __aicore__ static inline void load_l0(To &to, From &from, bool transposes)
    {
        AscendC::LocalTensor<half> source = from.template DeQue<half>(), target = to.template AllocTensor<half>();
        AscendC::LoadData2DParams row_of_fractals(0, FRACTALS_ACROSS, FRACTALS_ACROSS, 0, 0, transposes, 0);
        for (uint32_t row = 0; row < FRACTALS_ACROSS; row++) {
            AscendC::LoadData(target[row * FRACTALS_ACROSS * FRACTAL], source[row * FRACTAL], row_of_fractals);
        }
        to.EnQue(target);
        from.FreeTensor(source);
    }

    AscendC::TQue<AscendC::TPosition::A1, 1> a1;
    AscendC::TQue<AscendC::TPosition::B1, 1> b1;
    AscendC::TQue<AscendC::TPosition::A2, 1> a2;
    AscendC::TQue<AscendC::TPosition::B2, 1> b2;
    AscendC::TQue<AscendC::TPosition::CO1, 1> co1;
};

#endif
