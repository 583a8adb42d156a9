// Each copy of a vector core. Its target starts with the bytes of `y`, its source with those of `x`, and the whole
// target ends in `y`.
#include "tensors.h"

template <class T> static void copy_slices(GM_ADDR x, GM_ADDR y, const uint32_t *f, copy_form form)
{
    uint32_t dimensions = *f++;
    SliceInfo to[4], from[4];
    for (uint32_t i = 0; i < dimensions && i < 4; i++, f += 10) {
        to[i] = {f[0], f[1], f[2], f[3], f[4]};
        from[i] = {f[5], f[6], f[7], f[8], f[9]};
    }
    if (form == LOAD_SLICES) {
        DataCopy(stage<T>(TPosition::VECIN), global<T>(x), to, from, dimensions); // loads slices
    } else {
        DataCopy(global<T>(y), stage<T>(TPosition::VECOUT, 1), to, from, dimensions);
    }
}

template <class T> static void copy(GM_ADDR x, GM_ADDR y, const uint32_t *f, copy_form form)
{
    GlobalTensor<T> in = global<T>(x), out = global<T>(y);
    LocalTensor<T> target = stage<T>(TPosition::VECIN), source = stage<T>(TPosition::VECOUT, 1);
    DataCopyParams bursts(f[0], f[1], f[2], f[3]);
    DataCopyExtParams bytes(f[0], f[1], f[2], f[3], 0);
    DataCopyEnhancedParams options;
    options.isRelu = f[4];
    switch (form) {
    case LOAD_COUNT:
        return DataCopy(target, in, f[0]); // loads a count
    case STORE_COUNT:
        return DataCopy(out, source, f[0]); // stores a count
    case MOVE_COUNT:
        return DataCopy(target, source, f[0]); // moves a count
    case LOAD_BURSTS:
        return DataCopy(target, in, bursts);
    case STORE_BURSTS:
        return DataCopy(out, source, bursts);
    case MOVE_BURSTS:
        return DataCopy(target, source, bursts);
    case LOAD_ENHANCED:
        return DataCopy(target, in, bursts, options); // has options
    case LOAD_PADDED:
        return DataCopyPad(target, in, bytes, {true, (uint8_t)f[4], (uint8_t)f[5], (T)f[6]}); // pads
    case LOAD_PADDED_BY_BITS:
        return DataCopyPad(target, in, bursts, {true, (uint8_t)f[4], (uint8_t)f[5], f[6]});
    case LOAD_PADDED_BY_REGISTER:
        SetPadValue((T)f[6]);
        return DataCopyPad(target, in, bytes, {false, (uint8_t)f[4], (uint8_t)f[5], 1});
    case STORE_UNALIGNED:
        return DataCopyPad(out, source, bytes);
    case STORE_UNALIGNED_SHORT:
        return DataCopyPad(out, source, bursts);
    case LOAD_NZ:
        return DataCopy(target, in, Nd2NzParams(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7])); // loads NZ
    case STORE_ND:
        return DataCopy(out, source, Nz2NdParamsFull(f[0], f[1], f[2], f[3], f[4], f[5], f[6])); // stores ND
    case LOAD_SLICES:
    case STORE_SLICES:
        return copy_slices<T>(x, y, f, form);
    case MOVE_TO_L1:
        return DataCopy(stage<T>(TPosition::TSCM), source, bursts); // goes to L1
    case LOAD_L0A:
        return DataCopy(stage<T>(TPosition::A2), in, bursts); // goes to L0A
    }
}

extern "C" __global__ __vector__ void copies(GM_ADDR x, GM_ADDR y, GM_ADDR fields, uint32_t form,
                                             uint32_t element_bytes, uint32_t stores)
{
    InitSocState();
    LocalTensor<uint8_t> target = stage<uint8_t>(TPosition::VECIN);
    if (!stores) {
        DataCopy(target, global<uint8_t>(y), STAGE_BYTES);
    }
    DataCopy(stage<uint8_t>(TPosition::VECOUT, 1), global<uint8_t>(x), STAGE_BYTES);
    drain();
    const uint32_t *f = (__gm__ uint32_t *)fields;
    if (element_bytes == 1) {
        copy<int8_t>(x, y, f, (copy_form)form);
    } else if (element_bytes == 2) {
        copy<uint16_t>(x, y, f, (copy_form)form);
    } else if (element_bytes == 4) {
        copy<float>(x, y, f, (copy_form)form);
    } else {
        copy<int64_t>(x, y, f, (copy_form)form);
    }
    drain();
    if (!stores) {
        DataCopy(global<uint8_t>(y), target, STAGE_BYTES);
    }
}
