// The Matmul object of the C library, which does all the work of the C++ one. Its names are the vendor's too, so here
// they stay inside a namespace.
#pragma once

#include "aicsim/messages.h"
#include "aicsim/vendor_code.h"
#include "ascendc/tensor.h"

namespace aicsim::mm
{

// The functions of MatmulCallBackFunc, and the two values that the kernel passes to them.
struct callbacks {
    using tensor = AscendC::LocalTensor<int8_t>;
    void (*copy_out)(const void *gm, const tensor &co1, const void *params, uint64_t tiling, uint64_t data);
    void (*copy_a)(const tensor &a1, const void *gm, int row, int column, int m, int k, uint64_t tiling, uint64_t data);
    void (*copy_b)(const tensor &b1, const void *gm, int row, int column, int k, int n, uint64_t tiling, uint64_t data);
    uint64_t tiling, data;
};

template <class Operand>
bool load_by_callback(const Operand *operand, uint64_t target, int32_t block, int32_t step, int32_t outer, int32_t k);
template <class Object, class Store, class Layout>
bool store_by_callback(const Object *object, uint8_t *target, Store store, Layout layout);

} // namespace aicsim::mm

#define MATMUL_LOAD_BY_CALLER aicsim::mm::load_by_callback
#define MATMUL_STORE_BY_CALLER aicsim::mm::store_by_callback

namespace aicsim::lib
{
#include "lib/matmul_batch.h"
}
