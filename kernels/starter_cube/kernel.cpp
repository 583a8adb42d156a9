// C = A B, for a tall A and a small B. B is loaded once. The blocks take tiles of ROWS rows of A in turn, and each tile
// goes from GM through L1 and L0A to the cube, and from L0C back to GM. Two buffers at each step let the steps overlap.
#include "kernel_operator.h"

using namespace AscendC;

// The cube works on fractals of 16 x 16 elements.
constexpr uint32_t SIDE = 16, FRACTAL = SIDE * SIDE;
static_assert(ROWS % SIDE == 0 && DEPTH % SIDE == 0 && COLUMNS % SIDE == 0, "each size must be a multiple of 16");

class Product
{
  public:
    __aicore__ inline Product(GM_ADDR a, GM_ADDR b, GM_ADDR c, uint32_t m) : m(m)
    {
        aGm.SetGlobalBuffer((__gm__ half *)a);
        bGm.SetGlobalBuffer((__gm__ half *)b);
        cGm.SetGlobalBuffer((__gm__ float *)c);
        pipe.InitBuffer(aInL1, BUFFERS, ROWS * DEPTH * sizeof(half));
        pipe.InitBuffer(aInL0, BUFFERS, ROWS * DEPTH * sizeof(half));
        pipe.InitBuffer(bInL1, 1, DEPTH * COLUMNS * sizeof(half));
        pipe.InitBuffer(bInL0, 1, DEPTH * COLUMNS * sizeof(half));
        pipe.InitBuffer(cInL0, BUFFERS, ROWS * COLUMNS * sizeof(float));
    }

    __aicore__ inline void Process()
    {
        assert(m % ROWS == 0, "m must be a multiple of ROWS\n");
        LocalTensor<half> b = LoadB();
        for (uint64_t row = GetBlockIdx() * ROWS; row < m; row += GetBlockNum() * ROWS) {
            LoadA(row);
            Multiply(b);
            StoreC(row);
        }
        bInL0.FreeTensor(b);
    }

  private:
    static constexpr int BUFFERS = 2;

    // In L1 a matrix is a row of strips, each 16 columns wide.
    __aicore__ inline static void CopyAsStrips(const LocalTensor<half> &to, const GlobalTensor<half> &from,
                                               uint16_t rows, uint16_t columns)
    {
        Nd2NzParams layout;
        layout.ndNum = 1;
        layout.nValue = rows;
        layout.dValue = columns;
        layout.srcDValue = columns;
        layout.dstNzC0Stride = rows;
        layout.dstNzNStride = 1;
        DataCopy(to, from, layout);
    }

    // In L0A and L0B it is a column of bands, each 16 rows high.
    __aicore__ inline static void LoadAsBands(const LocalTensor<half> &to, const LocalTensor<half> &from, uint16_t rows,
                                              uint16_t columns, bool transposesFractals)
    {
        LoadData2DParams band;
        band.repeatTimes = columns / SIDE;
        band.srcStride = rows / SIDE;
        band.ifTranspose = transposesFractals;
        for (uint32_t i = 0; i < rows / SIDE; i++) {
            LoadData(to[i * SIDE * columns], from[i * FRACTAL], band);
        }
    }

    __aicore__ inline LocalTensor<half> LoadB()
    {
        LocalTensor<half> strips = bInL1.AllocTensor<half>();
        CopyAsStrips(strips, bGm, DEPTH, COLUMNS);
        bInL1.EnQue(strips);

        strips = bInL1.DeQue<half>();
        LocalTensor<half> bands = bInL0.AllocTensor<half>();
        LoadAsBands(bands, strips, DEPTH, COLUMNS, true);
        bInL0.EnQue(bands);
        bInL1.FreeTensor(strips);
        return bInL0.DeQue<half>();
    }

    __aicore__ inline void LoadA(uint64_t row)
    {
        LocalTensor<half> strips = aInL1.AllocTensor<half>();
        CopyAsStrips(strips, aGm[row * DEPTH], ROWS, DEPTH);
        aInL1.EnQue(strips);

        strips = aInL1.DeQue<half>();
        LocalTensor<half> bands = aInL0.AllocTensor<half>();
        LoadAsBands(bands, strips, ROWS, DEPTH, false);
        aInL0.EnQue(bands);
        aInL1.FreeTensor(strips);
    }

    __aicore__ inline void Multiply(const LocalTensor<half> &b)
    {
        LocalTensor<half> a = aInL0.DeQue<half>();
        LocalTensor<float> c = cInL0.AllocTensor<float>();
        MmadParams sizes;
        sizes.m = ROWS;
        sizes.k = DEPTH;
        sizes.n = COLUMNS;
        Mmad(c, a, b, sizes);
        cInL0.EnQue(c);
        aInL0.FreeTensor(a);
    }

    __aicore__ inline void StoreC(uint64_t row)
    {
        LocalTensor<float> c = cInL0.DeQue<float>();
        FixpipeParamsV220 layout;
        layout.mSize = ROWS;
        layout.nSize = COLUMNS;
        layout.srcStride = ROWS;
        layout.dstStride = COLUMNS;
        Fixpipe(cGm[row * COLUMNS], c, layout);
        cInL0.FreeTensor(c);
    }

    TPipe pipe;
    TQue<TPosition::A1, BUFFERS> aInL1;
    TQue<TPosition::A2, BUFFERS> aInL0;
    TQue<TPosition::B1, 1> bInL1;
    TQue<TPosition::B2, 1> bInL0;
    TQue<TPosition::CO1, BUFFERS> cInL0;
    GlobalTensor<half> aGm, bGm;
    GlobalTensor<float> cGm;
    uint32_t m;
};

extern "C" __global__ __aicore__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR c, uint32_t m)
{
    Product(a, b, c, m).Process();
}
