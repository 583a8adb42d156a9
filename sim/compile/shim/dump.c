// The text of asc_dump. It goes wherever the kernel's own printf does.
#include "c_api/dump.h"
#include "isa/machine.h"
#include "sim/compile/shim/shim.h"

#include <inttypes.h>
#include <stdio.h>

typedef union {
    uint64_t word;
    half as_half;
    float as_float;
} element;

typedef struct {
    int type;
    aicsim_elements elements;
    uint32_t count;
} dumped;

static void print_element(const dumped *shown, size_t index)
{
    int type = shown->type;
    unsigned size_bytes = shown->elements.element_bytes;
    const uint8_t *bytes = shown->elements.data + index * size_bytes;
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

static void print_flat(const dumped *shown)
{
    for (size_t i = 0; i < shown->count; i++) {
        printf("%s", i == 0 ? "[" : ", ");
        print_element(shown, i);
    }
    printf("]\n");
}

// Gives the index of the next element.
static size_t print_nested(const dumped *shown, const uint32_t *shape, int dimension_count, size_t index)
{
    if (dimension_count == 0) {
        if (index < shown->count) {
            print_element(shown, index);
        } else {
            printf("-");
        }
        return index + 1;
    }
    printf("[");
    for (uint32_t i = 0; i < shape[0]; i++) {
        if (i > 0) {
            printf("%s", dimension_count > 1 ? ",\n" : ",");
        }
        index = print_nested(shown, shape + 1, dimension_count - 1, index);
    }
    printf("]");
    return index;
}

static void print_in_shape(const dumped *shown, const uint32_t *shape, int dimension_count)
{
    size_t shape_count = print_nested(shown, shape, dimension_count, 0);
    printf("\n");
    if (shape_count != shown->count) {
        printf("the shape has %zu elements, and dump_size is %u\n", shape_count, shown->count);
    }
}

static void dump(const void *pc, int type, const volatile void *input, uint32_t desc, uint32_t dump_size,
                 const uint32_t *shape, int dimension_count)
{
    dumped shown = {type, aicsim_shim_runtime.inspect(pc, type, (uintptr_t)input, dump_size), dump_size};
    if (!shown.elements.data) {
        return;
    }
    printf("DumpTensor: desc=%u, addr=0x%" PRIx64 ", data_type=%s, position=%s, dump_size=%u\n", desc,
           shown.elements.address, shown.elements.type_name, shown.elements.memory_name, dump_size);
    if (dimension_count > 0) {
        print_in_shape(&shown, shape, dimension_count);
    } else {
        print_flat(&shown);
    }
}

void aicsim_dump(int type, const volatile void *input, uint32_t desc, uint32_t dump_size)
{
    dump(CALLER, type, input, desc, dump_size, NULL, 0);
}

void aicsim_dump_in_shape(int type, const volatile void *input, uint32_t desc, uint32_t dump_size,
                          const uint32_t *shape, int dimension_count)
{
    dump(CALLER, type, input, desc, dump_size, shape, dimension_count);
}
