// Counts the user's own scalar operations. Each straight run of code adds its counts to those of the core, ahead of the
// call or the jump that ends it. A loop that goes on for long tells the engine where it is.
#include "aicsim/runtime.h"
#include "sim/compile/lower/steps.h"

enum { FREE = -1, WORD_BYTES = 8 };

#define LOOP_TEST "aicsim.test_loop"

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
    if (LLVMIsAMemIntrinsic(call)) {
        return AICSIM_OPERATION_MEMORY;
    }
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

// memcpy and memset go word by word. A length that is known only at run time counts as one word.
static uint64_t count_of(LLVMValueRef instruction)
{
    enum { LENGTH_ARGUMENT = 2 };
    if (!LLVMIsAMemIntrinsic(instruction) || !LLVMIsAConstantInt(LLVMGetOperand(instruction, LENGTH_ARGUMENT))) {
        return 1;
    }
    return (LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, LENGTH_ARGUMENT)) + WORD_BYTES - 1) / WORD_BYTES;
}

// The scalar unit has no arithmetic on halves, so it widens both operands and narrows the result. The optimiser drops
// those conversions where the source has them.
static uint64_t hidden_conversions(LLVMValueRef instruction)
{
    bool is_on_halves = LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMHalfTypeKind;
    return is_on_halves && LLVMIsABinaryOperator(instruction) ? 3 : 0;
}

static bool runs_on_a_card(const ir_unit *unit, LLVMValueRef instruction)
{
    if (!ir_in_header(unit, instruction)) {
        return true;
    }
    return unit->counts_queues &&
           (ir_in_file(instruction, "/aicsim/queue.h") || ir_in_file(instruction, "/aicsim/events.h"));
}

static uint64_t counter_offset_bytes(int kind)
{
    return offsetof(aicsim_core_state, operations) + kind * sizeof(uint64_t);
}

static void build_addition(const ir_unit *unit, int kind, uint64_t count)
{
    LLVMValueRef core = ir_build_core(unit);
    LLVMValueRef earlier = ir_build_field(unit, core, counter_offset_bytes(kind));
    LLVMBuildStore(unit->builder, LLVMBuildAdd(unit->builder, earlier, ir_int64(count), ""),
                   ir_build_offset(unit, core, counter_offset_bytes(kind)));
}

// if (branches >= 2 * noted_branches + AICSIM_LONG_LOOP_BRANCHES) aicsim_note_loop();
// It is inlined, so that the watchdog finds an endless loop in the kernel's own code.
static void define_loop_test(const ir_unit *unit, LLVMValueRef test)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef start = ir_start_inline_function(unit, test), note = LLVMAppendBasicBlock(test, ""),
                      end = LLVMAppendBasicBlock(test, "");
    LLVMPositionBuilderAtEnd(builder, start);
    LLVMValueRef core = LLVMGetParam(test, 0);
    LLVMValueRef branches = ir_build_field(unit, core, counter_offset_bytes(AICSIM_OPERATION_BRANCH));
    LLVMValueRef noted = ir_build_field(unit, core, offsetof(aicsim_core_state, noted_branches));
    LLVMValueRef limit =
        LLVMBuildAdd(builder, LLVMBuildAdd(builder, noted, noted, ""), ir_int64(AICSIM_LONG_LOOP_BRANCHES), "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntUGE, branches, limit, ""), note, end);
    LLVMPositionBuilderAtEnd(builder, note);
    ir_build_call(unit, LLVMVoidType(), "aicsim_note_loop", NULL);
    LLVMBuildBr(builder, end);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
}

// Every loop has a jump to a block that does not come later in its function.
static bool jumps_back(LLVMValueRef instruction, GHashTable *passed_blocks)
{
    if (!LLVMIsATerminatorInst(instruction)) {
        return false;
    }
    g_hash_table_add(passed_blocks, LLVMGetInstructionParent(instruction));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(instruction); i++) {
        if (g_hash_table_contains(passed_blocks, LLVMGetSuccessor(instruction, i))) {
            return true;
        }
    }
    return false;
}

static void count_in(const ir_unit *unit, LLVMValueRef function)
{
    uint64_t counts[AICSIM_OPERATION_COUNT] = {0};
    g_autoptr(GHashTable) passed_blocks = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef next = instructions->pdata[i];
        int own_kind = kind_of(unit, next);
        if (own_kind != FREE && runs_on_a_card(unit, next)) {
            counts[own_kind] += count_of(next);
            counts[AICSIM_OPERATION_CONVERT] += hidden_conversions(next);
        }
        for (int kind = 0; ends_run(next) && kind < AICSIM_OPERATION_COUNT; kind++) {
            if (counts[kind] != 0) {
                ir_move_before(unit, next);
                build_addition(unit, kind, counts[kind]);
                counts[kind] = 0;
            }
        }
        if (jumps_back(next, passed_blocks) && !ir_in_header(unit, next)) {
            ir_move_before(unit, next);
            ir_build_call(unit, LLVMVoidType(), LOOP_TEST, VALUES(ir_build_core(unit)));
        }
    }
}

void counts_insert(const ir_unit *unit)
{
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        count_in(unit, functions->pdata[i]);
    }
    LLVMValueRef loop_test = LLVMGetNamedFunction(unit->module, LOOP_TEST);
    if (loop_test) {
        define_loop_test(unit, loop_test);
        ir_run_passes(unit, "always-inline");
    }
}
