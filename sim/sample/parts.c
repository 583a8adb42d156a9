// From the bytes of a store to rectangles of elements.
#include "sim/sample/sample.h"
#include "sim/trace/elements.h"

uint64_t sample_columns(const plan_tensor *tensor)
{
    return tensor->rank > 0 ? (uint64_t)tensor->shape[tensor->rank - 1] : 1;
}

static void add_rectangle(GArray *parts, plan_part next)
{
    plan_part *last = parts->len > 0 ? &g_array_index(parts, plan_part, parts->len - 1) : NULL;
    if (last && last->first_column == next.first_column && last->columns == next.columns &&
        last->first_row + last->rows == next.first_row) {
        last->rows += next.rows;
    } else {
        g_array_append_val(parts, next);
    }
}

static void add_run(GArray *parts, uint64_t columns, uint64_t first, uint64_t end)
{
    while (first < end) {
        plan_part next = {.first_row = first / columns, .rows = 1, .first_column = first % columns};
        next.columns = MIN(end - first, columns - next.first_column);
        if (next.columns == columns) {
            next.rows = (end - first) / columns;
        }
        add_rectangle(parts, next);
        first += next.rows * next.columns;
    }
}

void sample_add_parts(GArray *parts, const plan_tensor *tensor, const isa_box *box)
{
    uint64_t element_bytes = aicsim_dtype_bytes(tensor->dtype), columns = sample_columns(tensor);
    for (uint64_t row = 0, row_count = box_row_count(box); row < row_count; row++) {
        uint64_t start = (uint64_t)box_row_offset(box, row);
        add_run(parts, columns, (start + element_bytes - 1) / element_bytes, (start + box->run_bytes) / element_bytes);
    }
}
