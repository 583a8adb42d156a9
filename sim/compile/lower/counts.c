// Counts the user's own scalar operations. Each straight run of code adds its counts to those of the core, ahead of the
// call or the jump that ends it.
#include "aicsim/runtime.h"
#include "sim/compile/lower/steps.h"

enum { FREE = -1 };

static int kind_of_call(LLVMValueRef call)
{
    static const struct {
        const char *prefix;
        aicsim_operation kind;
    } builtins[] = {
        {"llvm.smin", AICSIM_OPERATION_INTEGER},      {"llvm.smax", AICSIM_OPERATION_INTEGER},
        {"llvm.umin", AICSIM_OPERATION_INTEGER},      {"llvm.umax", AICSIM_OPERATION_INTEGER},
        {"llvm.abs", AICSIM_OPERATION_INTEGER},       {"llvm.usub", AICSIM_OPERATION_INTEGER},
        {"llvm.uadd", AICSIM_OPERATION_INTEGER},      {"llvm.fsh", AICSIM_OPERATION_INTEGER},
        {"llvm.ct", AICSIM_OPERATION_INTEGER},        {"llvm.fabs", AICSIM_OPERATION_FLOAT},
        {"llvm.minnum", AICSIM_OPERATION_FLOAT},      {"llvm.maxnum", AICSIM_OPERATION_FLOAT},
        {"llvm.sqrt", AICSIM_OPERATION_FLOAT_DIVIDE},
    };
    LLVMValueRef callee = ir_callee(call);
    for (size_t i = 0; callee && LLVMGetIntrinsicID(callee) && i < G_N_ELEMENTS(builtins); i++) {
        if (g_str_has_prefix(ir_name(callee), builtins[i].prefix)) {
            return (int)builtins[i].kind;
        }
    }
    return callee && LLVMIsDeclaration(callee) ? FREE : AICSIM_OPERATION_BRANCH;
}

static int kind_of(const ir_unit *unit, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMICmp:
    case LLVMSelect:
        return AICSIM_OPERATION_INTEGER;
    case LLVMGetElementPtr: {
        ir_place place = ir_place_of(unit, instruction);
        LLVMValueRef last_index = LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1);
        bool is_free = place.is_constant || LLVMIsAConstantInt(last_index);
        return is_free ? FREE : AICSIM_OPERATION_INTEGER;
    }
    case LLVMMul:
        return AICSIM_OPERATION_MULTIPLY;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        // A compiler divides by a constant by multiplying.
        return LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) ? AICSIM_OPERATION_MULTIPLY : AICSIM_OPERATION_DIVIDE;
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFNeg:
    case LLVMFCmp:
        return AICSIM_OPERATION_FLOAT;
    case LLVMFDiv:
        return AICSIM_OPERATION_FLOAT_DIVIDE;
    case LLVMFPToUI:
    case LLVMFPToSI:
    case LLVMUIToFP:
    case LLVMSIToFP:
    case LLVMFPTrunc:
    case LLVMFPExt:
        return AICSIM_OPERATION_CONVERT;
    case LLVMLoad:
    case LLVMStore:
        return AICSIM_OPERATION_MEMORY;
    case LLVMBr:
        return LLVMIsConditional(instruction) ? AICSIM_OPERATION_BRANCH : FREE;
    case LLVMSwitch:
        return AICSIM_OPERATION_BRANCH;
    case LLVMCall:
        return kind_of_call(instruction);
    default:
        return FREE;
    }
}

static bool ends_run(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_callee(instruction);
    return LLVMIsATerminatorInst(instruction) ||
           (LLVMIsACallInst(instruction) && !(callee && LLVMGetIntrinsicID(callee)));
}

static void build_addition(const ir_unit *unit, LLVMValueRef core, int kind, uint64_t count)
{
    LLVMValueRef counter =
        ir_build_offset(unit, core, offsetof(aicsim_core_state, operations) + kind * sizeof(uint64_t));
    LLVMValueRef before = LLVMBuildLoad2(unit->builder, LLVMInt64Type(), counter, "");
    LLVMBuildStore(unit->builder, LLVMBuildAdd(unit->builder, before, ir_int64(count), ""), counter);
}

static void count_in(const ir_unit *unit, LLVMValueRef function)
{
    LLVMValueRef core = NULL;
    uint64_t counts[AICSIM_OPERATION_COUNT] = {0};
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef next = instructions->pdata[i];
        int own_kind = kind_of(unit, next);
        if (own_kind != FREE && !ir_in_header(unit, next)) {
            counts[own_kind]++;
        }
        for (int kind = 0; ends_run(next) && kind < AICSIM_OPERATION_COUNT; kind++) {
            if (counts[kind] == 0) {
                continue;
            }
            if (!core) {
                ir_move_to_start(unit, function);
                core = ir_build_call(unit, ir_pointer_type(), "aicsim_core", NULL);
            }
            ir_move_before(unit, next);
            build_addition(unit, core, kind, counts[kind]);
            counts[kind] = 0;
        }
    }
}

void counts_insert(const ir_unit *unit)
{
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        count_in(unit, functions->pdata[i]);
    }
}
