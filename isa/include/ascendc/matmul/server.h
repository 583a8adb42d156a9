// The cube core's loop behind REGIST_MATMUL_OBJ. It serves its vector cores' calls in the order in which they come.
#pragma once

#include "ascendc/matmul/setters.h"

namespace aicsim::mm
{

// A card tells the first results of an asynchronous call one by one, and all the others with the last of these replies.
constexpr uint32_t MOST_REPLIES = 14;

struct product_order {
    message_head head;
    int32_t object;
    bool wants_reply, replies_to_each; // block, or batch
    bool adds, is_last_block, is_fake, is_for_both;
    destination c;
    lib::MatmulBatch batch;
    uint32_t batch_count;
    settings wanted;
};

class server
{
  public:
    // `cores` has room for each object of two vector cores.
    server(core *cores, int object_count) : cores_(cores), object_count_(object_count), clients_(aicsim_vector_cores())
    {
    }

    __attribute__((noinline)) void run(aicsim_pipe *pipe, const callbacks *functions)
    {
        vendor_code priced;
        aicsim_reply(PIPE_S, 0, SERVER_CHANNEL);
        if (clients_ > 1) {
            aicsim_reply(PIPE_S, 1, SERVER_CHANNEL);
        }
        for (int i = 0; i < 2 * object_count_; i++) {
            cores_[i].init(pipe, functions[i % object_count_]);
        }
        for (int open = clients_; open > 0;) {
            message received;
            int client = aicsim_receive(only_client_, &received);
            open -= received.head.kind == order_kind::QUIT;
            uint32_t own_site = aicsim_act_for(received.head.site);
            aicsim_vendor_step(AICSIM_MATMUL_SERVE);
            serve(client, received);
            aicsim_act_for(own_site);
        }
    }

  private:
    static constexpr int EITHER = -1;

    union message {
        message_head head;
        copy_order copy;
        product_order product;
    };

    core *cores_;
    int object_count_, clients_;
    // L1 and L0C hold one product, so a vector core that takes it block by block is served alone until it has them all.
    int only_client_ = EITHER;
    const core *sharer_ = nullptr; // IBShare: its operand is in L1, and the other vector core has not used it yet
    product_order first_half_;     // of a call that both vector cores make
    bool has_first_half_ = false, has_quit_ = false;

    void serve(int client, const message &received)
    {
        switch (received.head.kind) {
        case order_kind::QUIT:
            if (has_first_half_) {
                refuse_single_call();
            }
            only_client_ = EITHER;
            has_quit_ = true;
            break;
        case order_kind::FENCE:
            aicsim_reply(PIPE_MTE2, client, SERVER_CHANNEL);
            break;
        case order_kind::COPY:
            copy_to_l1(received.copy);
            break;
        case order_kind::END:
            core_of(client, received.product).end();
            only_client_ = has_first_half_ ? only_client_ : EITHER;
            break;
        default:
            if (received.product.is_for_both && clients_ > 1) {
                serve_both(client, received.product);
            } else {
                compute(client, received.product);
            }
        }
    }

    core &core_of(int client, const product_order &order) const
    {
        return cores_[client * object_count_ + order.object];
    }

    [[noreturn]] static void refuse_single_call()
    {
        aicsim_stop("deadlock", "matmul-ibshare", "make the same calls on both, with fakeMsg on one that has no work",
                    "with IBShare on A and B the cube core waits for both vector cores' IterateAll, and one has ended "
                    "without it");
    }

    static void copy_to_l1(const copy_order &copy)
    {
        const uint32_t *f = copy.fields;
        order<AscendC::HardEvent::MTE1_MTE2>();
        if (copy.nd_element_bytes == 0) {
            asc_copy_gm2l1(copy.target, copy.source, f[0], f[1], f[2], f[3]);
        } else if (copy.nd_element_bytes == sizeof(float)) {
            asc_copy_gm2l1_nd2nz((float *)copy.target, (float *)copy.source, f[0], f[1], f[2], f[3], f[4], f[5], f[6],
                                 f[7]);
        } else if (copy.nd_element_bytes == sizeof(half)) {
            asc_copy_gm2l1_nd2nz((half *)copy.target, (half *)copy.source, f[0], f[1], f[2], f[3], f[4], f[5], f[6],
                                 f[7]);
        } else {
            asc_copy_gm2l1_nd2nz((int8_t *)copy.target, (int8_t *)copy.source, f[0], f[1], f[2], f[3], f[4], f[5], f[6],
                                 f[7]);
        }
        order<AscendC::HardEvent::MTE2_MTE1>();
    }

    // The product is the first vector core's. It starts when both have asked, and both hear of its end.
    void serve_both(int client, const product_order &order)
    {
        if (has_quit_) {
            refuse_single_call();
        }
        if (!has_first_half_) {
            first_half_ = order;
            has_first_half_ = true;
            only_client_ = 1 - client;
            return;
        }
        has_first_half_ = false;
        compute(0, client == 0 ? order : first_half_);
        if ((client == 1 ? order : first_half_).wants_reply) {
            aicsim_reply(PIPE_FIX, 1, order.object);
        }
    }

    __attribute__((noinline)) void compute(int client, const product_order &order)
    {
        core &serving = core_of(client, order);
        const core *sharer = sharer_;
        order_kind kind = order.head.kind;
        sharer_ = nullptr;
        only_client_ =
            kind == order_kind::ITERATE || (kind == order_kind::GET_BLOCK && !order.is_last_block) ? client : EITHER;
        if (!order.is_fake && (kind != order_kind::GET_BLOCK || order.wanted.has_changed)) {
            serving.prepare(order.wanted);
        }
        uint32_t results = 0;
        auto tell_result = [&] {
            if (order.replies_to_each && ++results < MOST_REPLIES) {
                aicsim_reply(PIPE_FIX, client, order.object);
            }
        };
        if (kind == order_kind::ITERATE) {
            serving.iterate(order.adds);
        } else if (kind == order_kind::GET_BLOCK) {
            serving.store(order.c);
        } else if (kind == order_kind::BATCH) {
            for (uint32_t number = 0; number < order.batch_count; number++) {
                serving.iterate_batch(order.batch, number, order.c);
                tell_result();
            }
        } else if (!order.is_fake) {
            if (sharer == &core_of(1 - client, order) && serving.keeps_same_operand_as(*sharer)) {
                serving.inherit_kept_operand();
            } else {
                sharer_ = &serving;
            }
            serving.iterate_all(order.c, tell_result);
        }
        if (order.wants_reply || results >= MOST_REPLIES) {
            aicsim_reply(PIPE_FIX, client, order.object);
        }
    }
};

} // namespace aicsim::mm
