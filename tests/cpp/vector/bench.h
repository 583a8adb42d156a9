// The kernel's side of rows.h.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

// Lanes 0 and 1 of every 4 among the first 64, and the rest of the 4 among the others.
constexpr uint64_t BITS[2] = {0x3333333333333333, 0xcccccccccccccccc};

class Bench
{
  public:
    Bench(GM_ADDR in, GM_ADDR out, uint32_t size_bytes)
        : in_(in), out_(out), size_(size_bytes), x_(TPosition::VECCALC, 0, size_), y_(TPosition::VECCALC, size_, size_),
          z_(TPosition::VECCALC, 2 * size_, size_), work_(TPosition::VECCALC, 3 * size_, size_)
    {
        asc_init();
    }

    // Gives `call` the next row's z, x and y. Only the vector pipe is ordered before and after it.
    template <class Target, class Source = Target, class Call> void run(Call call)
    {
        load();
        call(z_.ReinterpretCast<Target>(), x_.ReinterpretCast<Source>(), y_.ReinterpretCast<Source>());
        store();
    }

    template <class T> LocalTensor<T> work() const
    {
        return work_.ReinterpretCast<T>();
    }

  private:
    __attribute__((noinline)) void load()
    {
        for (const LocalTensor<uint8_t> *tensor : (const LocalTensor<uint8_t> *[]){&x_, &y_, &z_}) {
            asc_copy_gm2ub(aicsim::pointer(*tensor), in_, size_);
            in_ += size_;
        }
        asc_sync_pipe(PIPE_ALL);
    }

    __attribute__((noinline)) void store()
    {
        asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);
        asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
        asc_copy_ub2gm(out_, aicsim::pointer(z_), size_);
        out_ += size_;
        asc_sync_pipe(PIPE_ALL);
    }

    GM_ADDR in_;
    GM_ADDR out_;
    uint32_t size_;
    LocalTensor<uint8_t> x_, y_, z_, work_;
};
