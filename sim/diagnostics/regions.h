// A region is a GM tensor or a named on-chip buffer: the unit of bounds, and the name in a message.
#pragma once

#include "isa/machine.h"

typedef struct {
    uint64_t begin, end;
} byte_range;

typedef struct {
    const char *name;
    isa_memory memory;
    uint64_t address; // as in an operand
    uint64_t size_bytes;
    uint32_t site; // where the kernel declared it
    bool unnamed;  // a whole on-chip memory, reached through asc_get_phy_buf_addr
    isa_core_kind cores;

    // GM only.
    bool starts_defined, is_output, bypasses_l2;
    unsigned element_bytes;
    // Unless it `starts_defined`: the offsets that earlier launches and copies of a program have defined.
    const byte_range *defined;
    unsigned defined_count;
} region;

// aclrtMalloc rounds a size up to 32 bytes and adds 32, so that a copy may read the whole of a tensor's last block.
static inline uint64_t region_padded_bytes(const region *tensor)
{
    return (tensor->size_bytes + ISA_BLOCK_BYTES - 1) / ISA_BLOCK_BYTES * ISA_BLOCK_BYTES + ISA_BLOCK_BYTES;
}

// An operand's `region` is a position here. GM tensors come first, in the launch's order, at ascending addresses that
// are multiples of 512. On-chip buffers are appended as kernels declare them, once for all the cores that declare the
// same one, so `items` may move.
typedef struct {
    region *items;
    int count;
    int tensor_count;
} region_table;
