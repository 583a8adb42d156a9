// A vector core's line to the cube core that serves its Matmul objects. Its copies into L1 go that way too.
#pragma once

#include "aicsim/messages.h"
#include "aicsim/vendor_code.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/tensor.h"

namespace aicsim::mm
{

// While one lasts, scalar work costs what the chip's profile says of the vendor's Matmul, and not what our code does.
struct vendor_code {
    AICSIM_CALL vendor_code()
    {
        aicsim_begin_vendor_code();
    }

    AICSIM_CALL ~vendor_code()
    {
        aicsim_end_vendor_code();
    }

    vendor_code(const vendor_code &) = delete;
};

constexpr int MOST_OBJECTS = 4;
constexpr int SERVER_CHANNEL = MOST_OBJECTS; // each object has a channel for its replies, and the server has this one

enum class order_kind { QUIT, FENCE, COPY, ITERATE, GET_BLOCK, ITERATE_ALL, BATCH, END };

struct message_head {
    order_kind kind;
    uint32_t site;
};

// From GM to L1: the fields of Nd2NzParams, or else of DataCopyParams.
struct copy_order {
    message_head head;
    void *target, *source;
    uint32_t nd_element_bytes; // 0 for a plain copy
    uint32_t fields[8];
};

struct mailbox {
    uint8_t *workspace;
    bool is_open;
    bool has_staged, server_may_read; // an operand that it put into GM
    bool is_fetching;                 // a result from GM

    template <class Order> void post(Order &order)
    {
        if (!is_open) {
            aicsim_stop("state", "matmul-unregistered",
                        "call REGIST_MATMUL_OBJ first, in a function that is still running",
                        "this call on a vector core is a message to the cube core, which serves none yet");
        }
        if (is_fetching) {
            aicsim::order<AscendC::HardEvent::MTE2_MTE3>(); // the answer may overwrite that result
            is_fetching = false;
        }
        order.head.site = aicsim_site();
        vendor_code priced;
        aicsim_vendor_step(AICSIM_MATMUL_POST);
        aicsim_post(&order, sizeof order);
        server_may_read |= order.head.kind != order_kind::END;
    }

    void post(order_kind kind)
    {
        struct {
            message_head head;
        } order = {{kind, 0}};
        post(order);
    }

    // Each vector core has a mirror of its UB at the end of the system workspace.
    uint8_t *mirror_of(const void *ub) const
    {
        constexpr uint64_t mirrors = 80, first_byte = AscendC::RESERVED_WORKSPACE - mirrors * AscendC::TOTAL_UB_SIZE;
        if (!workspace) {
            aicsim_stop(
                "state", "matmul-workspace",
                "pass GetSysWorkSpacePtr() to REGIST_MATMUL_OBJ, and mark the workspace argument __kfc_workspace__",
                "a tensor in UB reaches the cube core through the system workspace, and there is none");
        }
        return workspace + first_byte + AscendC::GetBlockIdx() % mirrors * AscendC::TOTAL_UB_SIZE +
               chip_address((uint64_t)ub);
    }

    // Gives the place in GM where the caller may now store that tensor for the cube core.
    uint8_t *begin_staging(const void *ub)
    {
        if (has_staged && server_may_read) {
            post(order_kind::FENCE);
            aicsim_await_reply(SERVER_CHANNEL);
            server_may_read = false;
        }
        has_staged = true;
        aicsim::order<AscendC::HardEvent::V_MTE3>();
        return mirror_of(ub);
    }

    uint8_t *stage(void *ub, uint64_t size_bytes)
    {
        uint8_t *mirror = begin_staging(ub);
        asc_copy_ub2gm((void *)mirror, ub, 1, AscendC::DivCeil(size_bytes, AscendC::ONE_BLK_SIZE), 0, 0);
        return mirror;
    }

    void fetch(void *ub, void *gm, uint64_t size_bytes)
    {
        asc_copy_gm2ub(ub, gm, 1, AscendC::DivCeil(size_bytes, AscendC::ONE_BLK_SIZE), 0, 0);
        is_fetching = true;
    }
};

__BLOCK_LOCAL__ inline mailbox core_mailbox;

template <class... Fields> AICSIM_CALL void post_copy(void *l1, void *gm, uint32_t nd_element_bytes, Fields... fields)
{
    copy_order order = {{order_kind::COPY, 0}, l1, gm, nd_element_bytes, {(uint32_t)fields...}};
    core_mailbox.post(order);
}

} // namespace aicsim::mm
