// The bits of the status register that a lane of an elementwise call raises.
#include "isa/status.h"
#include "isa/vector/formula.h"

#include <math.h>

static double value_of(uint64_t element, isa_type type)
{
    return isa_is_real(type) ? isa_real_value(element, type) : (double)isa_integer_value(element, type);
}

// Before any rounding. It is 0 for an operation whose result is always in range, and at a pole.
static double exact_result(vector_op op, double a, double b, double old_target)
{
    // Beyond this, every format overflows or underflows, and a double still does not.
    static const double widest_exponent = 200;
    switch (op) {
    case VECTOR_ADD:
    case VECTOR_ADD_RELU:
        return a + b;
    case VECTOR_SUB:
    case VECTOR_SUB_RELU:
        return a - b;
    case VECTOR_MUL:
        return a * b;
    case VECTOR_DIV:
        return b == 0 ? 0 : a / b;
    case VECTOR_LEAKY_RELU:
        return a < 0 ? a * b : a;
    case VECTOR_FMA:
        return a * b + old_target;
    case VECTOR_MUL_ADD:
    case VECTOR_MUL_ADD_RELU:
        return a * old_target + b;
    case VECTOR_EXP:
        return exp(fmax(fmin(a, widest_exponent), -widest_exponent));
    case VECTOR_RECIPROCAL:
        return a == 0 ? 0 : 1 / a;
    case VECTOR_CONVERT:
        return a;
    default:
        return 0;
    }
}

static uint64_t status_of_result(const vector_formula *f, double exact)
{
    if (isa_is_real(f->target)) {
        float rounded = isa_real_value(isa_round_real(exact, f->target, f->rounding), f->target);
        if (isinf(rounded)) {
            return ISA_STATUS_BIT(OVERFLOW);
        }
        return rounded == 0 && exact != 0 ? ISA_STATUS_BIT(UNDERFLOW) : 0;
    }
    if (f->op == VECTOR_CONVERT) {
        bool loses_sign = isa_is_real(f->source) && f->target == ISA_UINT8 && exact < 0;
        return loses_sign ? ISA_STATUS_BIT(NEGATIVE_TO_UNSIGNED) : 0;
    }
    bool overflows = !isa_is_real(f->source) && (double)isa_clamp_whole(exact, f->source) != exact;
    return overflows ? ISA_STATUS_BIT(OVERFLOW) : 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a vector_kernel
void vector_note_status(const void *argument, uint8_t *target, const uint8_t *a, const uint8_t *b, size_t lanes)
{
    const vector_status_note *note = argument;
    const vector_formula *f = note->formula;
    unsigned bits = isa_type_bits(f->source);
    for (size_t i = 0; i < lanes; i++) {
        double x = value_of(vector_element(a, i, bits), f->source);
        double y = value_of(b ? vector_element(b, i, bits) : f->scalar, f->source);
        double old = note->reads_target ? value_of(vector_element(target, i, isa_type_bits(f->target)), f->target) : 0;
        if (isfinite(x) && isfinite(y) && isfinite(old)) {
            *note->status |= status_of_result(f, exact_result(f->op, x, y, old));
        } else {
            *note->status |= ISA_STATUS_BIT(VECTOR_NOT_FINITE);
        }
    }
}
