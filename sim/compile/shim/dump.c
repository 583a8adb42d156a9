// The text of asc_dump. It goes wherever the kernel's own printf does.
#include "isa/machine.h"
#include "sim/compile/shim/shim.h"
#include "utils/debug/asc_dump.h"

#include <inttypes.h>
#include <stdio.h>

typedef union {
    uint64_t word;
    half as_half;
    float as_float;
} element;

static void print_element(int type, const uint8_t *bytes, unsigned size_bytes)
{
    // Not memcpy, which would count as an access of the kernel's.
    element value = {0};
    for (unsigned i = 0; i < size_bytes; i++) {
        value.word |= (uint64_t)bytes[i] << 8 * i;
    }
    unsigned spare_bits = 64 - 8 * size_bytes;
    if (type == ISA_HALF || type == ISA_FLOAT) {
        printf("%f", type == ISA_HALF ? (double)value.as_half : value.as_float);
    } else if (type == ISA_BFLOAT16) {
        printf("%f", aicsim_bfloat16_value(value.word));
    } else if (type == ISA_INT8 || type == ISA_INT16 || type == ISA_INT32 || type == ISA_INT64) {
        printf("%" PRId64, (int64_t)(value.word << spare_bits) >> spare_bits);
    } else {
        printf("%" PRIu64, value.word);
    }
}

void aicsim_dump(int type, const volatile void *input, uint32_t desc, uint32_t dump_size)
{
    aicsim_elements shown = aicsim_shim_runtime.inspect(CALLER, type, (uintptr_t)input, dump_size);
    if (!shown.data) {
        return;
    }
    printf("DumpTensor: desc=%u, addr=0x%" PRIx64 ", data_type=%s, position=%s, dump_size=%u\n[", desc, shown.address,
           shown.type_name, shown.memory_name, dump_size);
    for (size_t i = 0; i < dump_size; i++) {
        print_element(type, shown.data + i * shown.element_bytes, shown.element_bytes);
        printf("%s", i + 1 < dump_size ? ", " : "]\n");
    }
}
