// Applies a formula to tensors, in as many rounds as the temporary space makes necessary.
#pragma once

#include "ascendc/advanced/elements/runs.h"
#include "ascendc/advanced/sizes/elements.h"

namespace aicsim::advanced::elements
{

using AscendC::Std::min;

// What the vendor's documentation says of a dst that is also a source.
enum class in_place {
    FORBIDDEN,
    HARMLESS, // forbidden too, but the formula has read its source by the time that it writes
    ALLOWED,
};

// A formula derives from this, and has `operator()(y, sources..., spare)`, where `spare` is an array of runs.
template <int spares, in_place rule = in_place::FORBIDDEN, bool in_float = true> struct formula {
    static constexpr int SPARES = spares;
    static constexpr in_place IN_PLACE = rule;
    static constexpr bool READS_TARGET = false;
    template <class T> static constexpr bool takes = vector::is_real<T>;
    template <class T> using work_type = AscendC::Std::conditional_t<in_float, float, T>;
};

// A call as the user wrote it.
struct request {
    const char *name;
    space_rule rule;
    LocalTensor<uint8_t> space;
    uint32_t count;

    // A source of less than a repeat needs less than the published minimum.
    temporary open(uint64_t source_bytes) const
    {
        uint64_t one_round_bytes = uint64_t{rule.tensors} * AscendC::AlignUp(source_bytes, 32) + rule.extra_bytes;
        return {name, space, min<uint64_t>(rule.least_bytes, one_round_bytes)};
    }
};

// An operand in the type that the formula works in. One of another type, or a scalar, has a copy in temporary space.
template <class Work, class T> struct operand {
    static constexpr int COPIES = 1;
    T value;
    Work *copy;

    run<Work> load(uint32_t, uint32_t count) const
    {
        return run<Work>{copy, count}.fill(value);
    }

    void check(const request &, const temporary &, const extent &, in_place) const
    {
    }
};

template <class Work, class T> struct operand<Work, LocalTensor<T>> {
    static constexpr int COPIES = is_same<Work, T> ? 0 : 1;
    LocalTensor<T> tensor;
    Work *copy;

    run<Work> place(uint32_t first, uint32_t count) const
    {
        return {COPIES ? copy : pointer_as<Work>(tensor) + first, count};
    }

    run<Work> load(uint32_t first, uint32_t count) const
    {
        if constexpr (COPIES) {
            place(first, count).convert(run<T>{pointer(tensor) + first, count});
        }
        return place(first, count);
    }

    void store(uint32_t first, uint32_t count) const
    {
        if constexpr (COPIES) {
            run<T>{pointer(tensor) + first, count}.convert(place(first, count));
        }
    }

    void check(const request &call, const temporary &space, const extent &target, in_place rule) const
    {
        extent source{"the source", tensor, call.count};
        space.keep_apart_from(source);
        if (rule == in_place::FORBIDDEN || source.start_byte != target.start_byte) {
            forbid_overlap(call.name, target, source);
        } else if (rule == in_place::HARMLESS) {
            aicsim_warn("range", "in-place", "give dst its own bytes",
                        "%s: dst is also the source (UB byte %u), which the call's page does not allow", call.name,
                        source.start_byte);
        }
    }
};

// How many elements each of `runs` runs can hold. Whole blocks, even for a type of 16 bits.
template <class Work> uint32_t round_length(const temporary &space, uint32_t runs, uint32_t count)
{
    constexpr uint32_t least = 16, repeat = vector::per_repeat<Work>;
    uint32_t whole = AscendC::AlignUp(count, AscendC::ONE_BLK_SIZE / sizeof(Work));
    uint32_t length = runs ? space.free_bytes() / sizeof(Work) / runs : whole;
    if (length >= whole) {
        return whole;
    }
    if (length < least) {
        return min(least, whole); // which `take` then refuses
    }
    return length - length % (length >= repeat ? repeat : least);
}

template <class Formula, class Work, class T, class... Sources>
void run_rounds(const request &call, const Formula &compute, operand<Work, LocalTensor<T>> target,
                operand<Work, Sources>... sources)
{
    temporary space = call.open(bytes_of<T>(call.count));
    uint32_t length = round_length<Work>(space, Formula::SPARES + (target.COPIES + ... + sources.COPIES), call.count);
    target.copy = pointer(space.take<Work>(target.COPIES * length));
    ((sources.copy = pointer(space.take<Work>(sources.COPIES * length))), ...);
    Work *spares = pointer(space.take<Work>(Formula::SPARES * length));

    extent written{"dst", target.tensor, call.count};
    space.keep_apart_from(written);
    (sources.check(call, space, written, Formula::IN_PLACE), ...);

    for (uint32_t first = 0; first < call.count; first += length) {
        uint32_t count = min(length, call.count - first);
        run<Work> spare[Formula::SPARES + 1] = {}; // one more, since an array cannot be empty
        for (int i = 0; i < Formula::SPARES; i++) {
            spare[i] = {spares + i * length, count};
        }
        run<Work> y = Formula::READS_TARGET ? target.load(first, count) : target.place(first, count);
        compute(y, sources.load(first, count)..., spare);
        target.store(first, count);
    }
    AscendC::ResetMask();
}

template <class Formula, class T, class... Sources>
void apply(const request &call, const Formula &compute, const LocalTensor<T> &dst, const Sources &...sources)
{
    static_assert(Formula::template takes<T>, "on arch 2201 this call does not take tensors of this type");
    using Work = typename Formula::template work_type<T>;
    if (on_vector_core() && call.count > 0) {
        run_rounds(call, compute, operand<Work, LocalTensor<T>>{dst, nullptr},
                   operand<Work, Sources>{sources, nullptr}...);
    }
}

} // namespace aicsim::advanced::elements
