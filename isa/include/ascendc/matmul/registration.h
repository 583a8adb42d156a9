// What stands behind REGIST_MATMUL_OBJ.
#pragma once

#include "ascendc/matmul/client.h"
#include "ascendc/matmul/impl.h"

namespace aicsim::mm
{

// enableMixDualMaster: both kinds of core run the kernel's code, and only flags pass between them.
template <class Product, class Callbacks> class two_master_object : public local_object<Product, Callbacks>
{
    using local = local_object<Product, Callbacks>;
    static constexpr uint16_t START_FLAG = 9;

  public:
    static constexpr bool has_two_masters = true;

    void join(int number, const TCubeTiling *tiling, AscendC::TPipe *pipe)
    {
        done_flag_ = number;
        this->Init(tiling, pipe);
    }

    template <bool sync = true>
    void IterateAll(const AscendC::GlobalTensor<typename local::DstT> &gm, uint8_t enAtomic = 0,
                    bool enSequentialWrite = false, bool waitIterateAll = false, bool fakeMsg = false)
    {
        if ASCEND_IS_AIV {
            AscendC::NotifyEvent<PIPE_MTE3>(START_FLAG);
            if (sync) {
                WaitIterateAll();
            }
        } else {
            AscendC::WaitEvent(START_FLAG);
            local::template IterateAll<sync>(gm, enAtomic, enSequentialWrite, waitIterateAll, fakeMsg);
            if (sync || waitIterateAll) {
                AscendC::NotifyEvent<PIPE_FIX>(done_flag_);
            }
        }
    }

    void WaitIterateAll()
    {
        if ASCEND_IS_AIV {
            AscendC::WaitEvent(done_flag_);
        }
    }

    template <bool sync = true> bool Iterate(bool = false)
    {
        static_assert(never<Product>, "with enableMixDualMaster, use IterateAll");
        return false;
    }

  private:
    uint16_t done_flag_ = 0;
};

template <class Product, class Callbacks, bool = Product::options.enableMixDualMaster>
struct mixed_object : remote_object<Product, Callbacks> {
};
template <class Product, class Callbacks>
struct mixed_object<Product, Callbacks, true> : two_master_object<Product, Callbacks> {
};

// Calls `visit` with each object's number, the object and its tiling. An object that is alone may have none.
template <int number = 0, class Visit, class Object, class... Rest>
AICSIM_CALL void for_each_object(Visit visit, Object &object, const TCubeTiling *tiling = nullptr, Rest &&...rest)
{
    static_assert(number < MOST_OBJECTS, "REGIST_MATMUL_OBJ takes at most four objects");
    visit(number, object, tiling);
    if constexpr (sizeof...(rest) > 0) {
        for_each_object<number + 1>(visit, rest...);
    }
}

template <class... Arguments> AICSIM_CALL bool register_on_cube_core(AscendC::TPipe *pipe, Arguments &&...arguments)
{
    if (on_cube_core()) {
        for_each_object([pipe](int, auto &object, const TCubeTiling *tiling) { object.Init(tiling, pipe); },
                        arguments...);
    }
    return ASCEND_IS_AIC;
}

// While it lasts, the cube core serves this vector core.
class registration
{
  public:
    template <class First, class... Rest>
    AICSIM_CALL registration(AscendC::TPipe *pipe, uint8_t *workspace, First &first, Rest &&...rest)
        : has_server_(!First::has_two_masters)
    {
        aicsim_needs_cube_core();
        aicsim_needs_vector_core();
        if constexpr (ASCEND_IS_AIC && !First::has_two_masters) {
            serve<1 + sizeof...(rest) / 2>(pipe, first, rest...);
            return;
        }
        for_each_object(
            [pipe](int number, auto &object, const TCubeTiling *tiling) {
                using Object = __remove_reference_t(decltype(object));
                static_assert(Object::has_two_masters == First::has_two_masters,
                              "enableMixDualMaster must be the same for all objects");
                object.join(number, tiling, pipe);
            },
            first, rest...);
        if (has_server_) {
            core_mailbox = {.workspace = workspace, .is_open = true};
            aicsim_await_reply(SERVER_CHANNEL);
        }
    }

    registration(const registration &) = delete;

    AICSIM_CALL ~registration()
    {
        if (ASCEND_IS_AIV && has_server_) {
            core_mailbox.post(order_kind::QUIT);
            core_mailbox.is_open = false;
        }
    }

    AICSIM_CALL bool has_served() const
    {
        return ASCEND_IS_AIC && has_server_;
    }

  private:
    bool has_server_;

    template <int object_count, class... Arguments> static void serve(AscendC::TPipe *pipe, Arguments &...arguments)
    {
        callbacks functions[object_count];
        core cores[2 * object_count];
        for_each_object([&](int number, auto &object, const TCubeTiling *) { functions[number] = object.functions; },
                        arguments...);
        server(cores, object_count).run(&pipe->pipe_, functions);
    }
};

} // namespace aicsim::mm

namespace AscendC
{

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto &MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
class MatmulClient : public aicsim::mm::mixed_object<
                         aicsim::mm::product<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MATMUL_POLICY<MM_CFG>>, MM_CB>
{
};

} // namespace AscendC
