#include "tests/cpp/vector/rows.h"

#include <criterion/criterion.h>
#include <math.h>

__extension__ typedef _Float16 half;

double element(const uint8_t *bytes, isa_type type, size_t index)
{
    const void *start = bytes;
    switch (type) {
    case ISA_INT4:
        return (int8_t)(bytes[index / 2] << (index % 2 ? 0 : 4)) >> 4;
    case ISA_INT8:
        return (int8_t)bytes[index];
    case ISA_UINT8:
        return bytes[index];
    case ISA_INT16:
        return ((const int16_t *)start)[index];
    case ISA_UINT16:
        return ((const uint16_t *)start)[index];
    case ISA_INT32:
        return ((const int32_t *)start)[index];
    case ISA_UINT32:
        return ((const uint32_t *)start)[index];
    case ISA_INT64:
        return (double)((const int64_t *)start)[index];
    case ISA_HALF:
        return ((const half *)start)[index];
    case ISA_BFLOAT16:
        return (GFloatIEEE754){.mpn = {.sign = bytes[2 * index + 1] >> 7,
                                       .biased_exponent = ((const uint16_t *)start)[index] >> 7,
                                       .mantissa = (bytes[2 * index] & 127) << 16}}
            .v_float;
    default:
        return ((const float *)start)[index];
    }
}

void set_element(uint8_t *bytes, isa_type type, size_t index, double value)
{
    size_t size_bytes = isa_type_bits(type) / 8;
    if (type == ISA_HALF) {
        memcpy(bytes + 2 * index, &(half){(half)value}, 2);
    } else if (type == ISA_FLOAT || type == ISA_BFLOAT16) {
        float single = (float)value;
        memcpy(bytes + size_bytes * index, (uint8_t *)&single + 4 - size_bytes, size_bytes);
    } else if (type == ISA_INT4) {
        int shift = index % 2 ? 4 : 0;
        bytes[index / 2] = (bytes[index / 2] & ~(15 << shift)) | ((int)value & 15) << shift;
    } else {
        memcpy(bytes + size_bytes * index, &(int64_t){(int64_t)value}, size_bytes);
    }
}

size_t strided_index(isa_type type, size_t repeat, size_t lane, size_t block_stride, size_t repeat_stride)
{
    size_t per_block = 8 * ISA_BLOCK_BYTES / isa_type_bits(type);
    return (repeat * repeat_stride + lane / per_block * block_stride) * per_block + lane % per_block;
}

static void free_row(void *data)
{
    g_free(((row *)data)->x);
    g_free(data);
}

rows rows_create(size_t size_bytes)
{
    return (rows){size_bytes, g_ptr_array_new_with_free_func(free_row)};
}

static void fill(uint8_t *bytes, size_t size_bytes, isa_type type, GRand *random)
{
    for (size_t i = 0; i < size_bytes * 8 / isa_type_bits(type); i++) {
        set_element(bytes, type, i, g_rand_int_range(random, 1, 8));
    }
}

row *rows_add(rows *all, const char *name, isa_type source_type, isa_type target_type)
{
    size_t size = all->size_bytes;
    uint8_t *bytes = g_malloc0(4 * size);
    row *added = g_new(row, 1);
    *added = (row){name, bytes, bytes + size, bytes + 2 * size, bytes + 3 * size, target_type, 0};
    g_autoptr(GRand) random = g_rand_new_with_seed(all->list->len);
    fill(added->x, 2 * size, source_type, random);
    fill(added->z, size, target_type, random);
    memcpy(added->expected, added->z, size);
    g_ptr_array_add(all->list, added);
    return added;
}

static void check_row(const row *checked, guint number, const uint8_t *got, size_t size_bytes)
{
    isa_type type = checked->target_type;
    if (memcmp(got, checked->expected, size_bytes) == 0) {
        return;
    }
    for (size_t i = 0; i < size_bytes * 8 / isa_type_bits(type); i++) {
        double value = element(got, type, i), expected = element(checked->expected, type, i);
        if (!(fabs(value - expected) <= checked->tolerance * fabs(expected))) {
            cr_assert_fail("row %u, %s: element %zu is %g, not %g", number, checked->name, i, value, expected);
        }
    }
    cr_assert(checked->tolerance > 0, "row %u, %s: the bits differ", number, checked->name);
}

void rows_check(rows *all, const char *file, const char *entry)
{
    size_t size = all->size_bytes, count = all->list->len;
    g_autofree uint8_t *in = g_malloc(3 * size * count);
    g_autofree uint8_t *out = g_malloc0(size * count);
    for (size_t i = 0; i < count; i++) {
        memcpy(in + 3 * size * i, ((row *)all->list->pdata[i])->x, 3 * size);
    }
    entry_launch launch = {file, entry, .flags = AICSIM_NO_AUTO_SYNC};
    g_autoptr(cJSON) report =
        LAUNCH_ENTRY(launch, IN_BYTES(in, 3 * size * count), OUT_BYTES(out, size * count), SCALAR(size));
    assert_clean(report);
    for (size_t i = 0; i < count; i++) {
        check_row(all->list->pdata[i], i, out + size * i, size);
    }
    g_ptr_array_unref(all->list);
}
