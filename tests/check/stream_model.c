// The machine's ordering rules, applied to every pair of steps and every byte. It shares nothing with the checker.
#include "tests/check/stream.h"

#include <string.h>

enum { WORDS_OF_SET = STREAM_MAX_STEPS / 64 };

static bool is_wait(const stream_step *step)
{
    return step->kind == ISA_WAIT_FLAG || step->kind == ISA_CROSS_WAIT;
}

static bool is_signal(const stream_step *step)
{
    return step->kind == ISA_SET_FLAG || step->kind == ISA_CROSS_ARRIVE;
}

// Of all that runs on the scalar unit, only signals and stores to UB may still be under way at the next issue.
bool step_holds_scalar_unit(const stream_step *step)
{
    bool stores_to_ub = step->kind == ISA_SCALAR_STORE && step->accesses[0].memory == ISA_UB;
    return step->pipe == ISA_PIPE_S && !is_signal(step) && !stores_to_ub;
}

static bool is_issued_before(const stream_step *earlier, const stream_step *later)
{
    return earlier->program == later->program && earlier->position < later->position;
}

static bool starts_after_end(const stream_step *later, const stream_step *earlier)
{
    bool holds_pipe = earlier->pipe == later->pipe && (is_wait(earlier) || earlier->kind == ISA_BARRIER);
    return is_issued_before(earlier, later) && (holds_pipe || step_holds_scalar_unit(earlier));
}

static bool ends_after_end(const stream_step *later, const stream_step *earlier)
{
    if (is_wait(later)) {
        return is_signal(earlier) && earlier->sync == later->sync;
    }
    bool drains_pipe = is_signal(later) || later->kind == ISA_BARRIER || later->kind == ISA_DATA_BARRIER;
    return is_issued_before(earlier, later) &&
           (later->kind == ISA_BARRIER_ALL || (drains_pipe && earlier->pipe == later->pipe));
}

static void unite(uint64_t *set, const uint64_t *other, int last_step)
{
    for (int word = 0; word <= last_step / 64; word++) {
        set[word] |= other[word];
    }
}

void model_order(const stream *steps, int removed_sync, stream_order *order)
{
    g_autofree uint64_t(*over_with)[WORDS_OF_SET] = g_malloc0_n(steps->step_count, sizeof *over_with);
    memset(order->before, 0, steps->step_count * sizeof order->before[0]);
    for (int i = 0; i < steps->step_count; i++) {
        const stream_step *later = &steps->steps[i];
        if (later->sync != NO_SYNC && later->sync == removed_sync) {
            continue;
        }
        for (int j = 0; j < i; j++) {
            if (starts_after_end(later, &steps->steps[j])) {
                unite(order->before[i], over_with[j], j);
            } else if (ends_after_end(later, &steps->steps[j])) {
                unite(over_with[i], over_with[j], j);
            }
        }
        unite(over_with[i], order->before[i], i);
        over_with[i][i / 64] |= UINT64_C(1) << i % 64;
    }
}

static bool has_byte(const stream_access *access, uint32_t byte)
{
    for (uint32_t row = 0; row < access->rows; row++) {
        if (byte - (access->first_byte + row * access->stride_bytes) < access->run_bytes) {
            return true;
        }
    }
    return false;
}

static bool share_a_byte(const stream_access *left, const stream_access *right)
{
    for (uint32_t row = 0; row < left->rows; row++) {
        for (uint32_t at = 0; at < left->run_bytes; at++) {
            if (has_byte(right, left->first_byte + row * left->stride_bytes + at)) {
                return true;
            }
        }
    }
    return false;
}

static bool conflict(const stream_step *first, const stream_step *second)
{
    for (const stream_access *left = first->accesses; left < first->accesses + first->access_count; left++) {
        for (const stream_access *right = second->accesses; right < second->accesses + second->access_count; right++) {
            bool same_memory =
                left->memory == right->memory &&
                (left->memory == ISA_GM ? !(first->is_atomic && second->is_atomic) : first->program == second->program);
            if (same_memory && (left->write || right->write) && share_a_byte(left, right)) {
                return true;
            }
        }
    }
    return false;
}

bool model_races(const stream *steps, const stream_order *order, int first, int second)
{
    int low = MIN(first, second);
    int high = MAX(first, second);
    const stream_step *earlier = &steps->steps[low];
    const stream_step *later = &steps->steps[high];
    bool both_scalar = earlier->program == later->program && earlier->pipe == ISA_PIPE_S && later->pipe == ISA_PIPE_S;
    return !earlier->is_muted && !later->is_muted && !both_scalar && !(order->before[high][low / 64] >> low % 64 & 1) &&
           conflict(earlier, later);
}
