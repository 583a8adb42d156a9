#include "sim/trace/marks.h"

#include "sim/case/dtype.h"

#include <float.h>
#include <math.h>

static const struct {
    const char *name, *text;
} marks[] = {
    [MARK_TIE] = {"tie", "rounds a tie"},
    [MARK_ESTIMATE] = {"estimate", "is an estimate with 8 good bits"},
    [MARK_SATURATED] = {"saturated", "saturates"},
    [MARK_LOST_NAN] = {"lost-nan", "takes a NaN and gives a number"},
    [MARK_INFINITY] = {"infinity", "makes an infinity"},
    [MARK_NAN] = {"nan", "makes a NaN"},
    [MARK_OVERWRITTEN] = {"overwritten", "reads an element that it has already overwritten"},
    [MARK_PADDING] = {"padding", "leaves this element undefined, as padding"},
    [MARK_UNDEFINED] = {"undefined", "reads bytes that nothing has written"},
    [MARK_LEFT_OUT] = {"left-out", "leaves this element out"},
    [MARK_STALE] = {"stale", "leaves this element out, so its stale value is read again"},
};

const char *mark_name(step_mark mark)
{
    return marks[mark].name;
}

const char *mark_text(step_mark mark)
{
    return marks[mark].text;
}

static bool is_at_limit(const element *made)
{
    switch (made->dtype) {
    case AICSIM_FP16:
        return fabs(made->value) == 65504;
    case AICSIM_BF16:
        return fabs(made->value) == 0x1.fep127;
    case AICSIM_FP32:
        return fabs(made->value) == FLT_MAX;
    default:
        return made->value != 0 && !dtype_holds(made->dtype, (long double)made->value + (made->value > 0 ? 1 : -1));
    }
}

// The value as far beyond the source as the result is short of it is one of the type's too.
static bool rounds_tie(const element *made, const element *source)
{
    if (made->dtype == source->dtype || source->has_others || dtype_holds(made->dtype, source->value)) {
        return false;
    }
    double error = fabs(source->value - made->value), least_error = 0.5;
    if (aicsim_dtype_is_float(made->dtype)) {
        least_error = fabs(source->value - aicsim_round_to(made->dtype, source->value));
    }
    return error == least_error && dtype_holds(made->dtype, 2 * source->value - made->value);
}

// The vector unit reads a whole repeat before it writes that repeat.
static bool was_overwritten(const journal_entry *entry, int target, const element *made, const element *source)
{
    enum { REPEAT_BYTES = ISA_BLOCK_BYTES * ISA_BLOCKS_PER_REPEAT };
    const isa_operand *written = &entry->instruction.operands[target];
    int64_t offset_bytes = (int64_t)(source->address - written->address);
    if (entry->instruction.pipe != ISA_PIPE_V || source->memory != written->memory ||
        offset_bytes / REPEAT_BYTES >= (int64_t)(made->address - written->address) / REPEAT_BYTES) {
        return false;
    }
    for (const isa_box *box = entry->boxes; box < entry->boxes + entry->box_count; box++) {
        if (box->write && box->operand == target && box_holds(box, offset_bytes)) {
            return true;
        }
    }
    return false;
}

step_mark mark_of_step(const journal_entry *entry, int target, const element *made, const source_list *sources)
{
    const isa_instruction *instruction = &entry->instruction;
    if (sources->is_padding) {
        return MARK_PADDING;
    }
    bool takes_nan = false, takes_infinity = false, passes_on = false;
    for (const element *source = sources->elements; source < sources->elements + sources->count; source++) {
        if (was_overwritten(entry, target, made, source)) {
            return MARK_OVERWRITTEN;
        }
        takes_nan |= isnan(source->value) != 0;
        takes_infinity |= isinf(source->value) != 0;
        passes_on |= source->value == made->value;
    }
    // Bytes that were written as one type and read as another say nothing about the arithmetic.
    bool keeps_type = operand_dtype(&instruction->operands[target], made->dtype) == made->dtype;
    if (!keeps_type && !only_moves(instruction)) {
        return MARK_NONE;
    }
    if (isnan(made->value)) {
        return takes_nan ? MARK_NONE : MARK_NAN;
    }
    if (isinf(made->value)) {
        return takes_infinity ? MARK_NONE : MARK_INFINITY;
    }
    if (takes_nan) {
        return MARK_LOST_NAN;
    }
    bool gives_bits = made->dtype == AICSIM_UINT8 && sources->count > 0 && sources->elements[0].has_others;
    if (sources->count > 0 && !passes_on && !gives_bits && is_at_limit(made)) {
        return MARK_SATURATED;
    }
    if (instruction->is_estimate) {
        return MARK_ESTIMATE;
    }
    return sources->count == 1 && rounds_tie(made, sources->elements) ? MARK_TIE : MARK_NONE;
}
