// Every load, store and copy of scalar code. One that may leave the kernel's own variables first asks the shim, which
// answers with the address to use.
#include "aicsim/runtime.h"
#include "sim/compile/lower/steps.h"

typedef struct {
    LLVMValueRef instruction;
    unsigned operand;
    LLVMValueRef size_bytes;
    bool is_write;
    unsigned alignment_bytes;
} plain_access;

static void add_value_access(const ir_unit *unit, GArray *accesses, plain_access found, LLVMValueRef value)
{
    uint64_t size_bytes = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(unit->module), LLVMTypeOf(value));
    uint64_t natural_bytes = MIN(size_bytes & -size_bytes, sizeof(uint64_t));
    found.size_bytes = ir_int64(size_bytes);
    found.alignment_bytes = LLVMGetAlignment(found.instruction) >= natural_bytes ? natural_bytes : 1;
    g_array_append_val(accesses, found);
}

static void add_bytes_access(GArray *accesses, LLVMValueRef call, unsigned operand, LLVMValueRef size, bool is_write)
{
    plain_access found = {call, operand, size, is_write, 1};
    g_array_append_val(accesses, found);
}

static void add_accesses_of_call(const ir_unit *unit, GArray *accesses, LLVMValueRef call)
{
    enum { SIZE_ARGUMENT = 2 };
    const char *callee = ir_callee_name(call);
    if (LLVMIsAMemCpyInst(call) || LLVMIsAMemMoveInst(call)) {
        add_bytes_access(accesses, call, 1, LLVMGetOperand(call, SIZE_ARGUMENT), false);
    }
    if (LLVMIsAMemIntrinsic(call)) {
        add_bytes_access(accesses, call, 0, LLVMGetOperand(call, SIZE_ARGUMENT), true);
    }
    if (g_str_equal(callee, "memcmp") || g_str_equal(callee, "bcmp")) {
        add_bytes_access(accesses, call, 0, LLVMGetOperand(call, SIZE_ARGUMENT), false);
        add_bytes_access(accesses, call, 1, LLVMGetOperand(call, SIZE_ARGUMENT), false);
    }
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        LLVMTypeRef by_value = ir_by_value_type(call, i);
        if (by_value) {
            add_bytes_access(accesses, call, i, ir_int64(ir_size_bytes(unit, by_value)), false);
        }
    }
}

static GArray *list_accesses(const ir_unit *unit)
{
    GArray *accesses = g_array_new(FALSE, FALSE, sizeof(plain_access));
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef next = instructions->pdata[i];
        if (LLVMIsALoadInst(next)) {
            add_value_access(unit, accesses, (plain_access){next, .operand = 0}, next);
        } else if (LLVMIsAStoreInst(next)) {
            add_value_access(unit, accesses, (plain_access){next, .operand = 1, .is_write = true},
                             LLVMGetOperand(next, 0));
        } else if (LLVMIsAAtomicRMWInst(next) || LLVMIsAAtomicCmpXchgInst(next)) {
            add_value_access(unit, accesses, (plain_access){next, .operand = 0}, LLVMGetOperand(next, 1));
            add_value_access(unit, accesses, (plain_access){next, .operand = 0, .is_write = true},
                             LLVMGetOperand(next, 1));
        } else if (LLVMIsACallInst(next)) {
            add_accesses_of_call(unit, accesses, next);
        }
    }
    return accesses;
}

static bool surely_fits(const plain_access *found, ir_place place, uint64_t limit_bytes)
{
    return place.is_constant && LLVMIsAConstantInt(found->size_bytes) && place.offset_bytes >= 0 &&
           place.offset_bytes + LLVMConstIntGetZExtValue(found->size_bytes) <= limit_bytes;
}

static LLVMValueRef build_size(const ir_unit *unit, const plain_access *found)
{
    return LLVMBuildZExtOrBitCast(unit->builder, found->size_bytes, LLVMInt64Type(), "");
}

static void check_local(const ir_unit *unit, const plain_access *found, ir_place place)
{
    uint64_t limit_bytes = ir_size_bytes(unit, LLVMGetAllocatedType(place.base));
    if (locals_own_bytes(place.base) == 0 || surely_fits(found, place, limit_bytes)) {
        return;
    }
    ir_move_before(unit, found->instruction);
    LLVMValueRef pointer = LLVMGetOperand(found->instruction, found->operand);
    LLVMValueRef offset_bytes = place.is_constant
                                    ? ir_int64(place.offset_bytes)
                                    : LLVMBuildPtrDiff2(unit->builder, LLVMInt8Type(), pointer, place.base, "");
    g_autofree char *name = locals_name(place.base);
    ir_build_call(unit, LLVMVoidType(), "aicsim_check_local",
                  VALUES(ir_string(unit, name), ir_int64(limit_bytes), offset_bytes, build_size(unit, found),
                         ir_int32(found->is_write)));
}

void accesses_check_constant_overruns(const ir_unit *unit)
{
    g_autoptr(GArray) accesses = list_accesses(unit);
    for (guint i = 0; i < accesses->len; i++) {
        const plain_access *found = &g_array_index(accesses, plain_access, i);
        ir_place place = ir_place_of(unit, LLVMGetOperand(found->instruction, found->operand));
        if (LLVMIsAAllocaInst(place.base) && place.is_constant && LLVMIsAConstantInt(found->size_bytes)) {
            check_local(unit, found, place);
        }
    }
}

static bool is_surely_harmless(const ir_unit *unit, const plain_access *found, ir_place place, GHashTable *references)
{
    if (LLVMIsAArgument(place.base)) {
        return surely_fits(found, place, references_local_bytes(unit, place.base, references));
    }
    const char *callee = ir_callee_name(place.base);
    if (g_str_equal(callee, CORE_FUNCTION)) {
        return true;
    }
    LLVMValueRef variable = g_str_has_prefix(callee, "llvm.threadlocal") ? LLVMGetOperand(place.base, 0) : place.base;
    if (!LLVMIsAGlobalVariable(variable) || !(LLVMIsGlobalConstant(variable) || LLVMIsThreadLocal(variable))) {
        return false;
    }
    return ir_in_header(unit, found->instruction) ||
           surely_fits(found, place, ir_size_bytes(unit, LLVMGlobalGetValueType(variable)));
}

static void announce(const ir_unit *unit, const plain_access *found, ir_place place)
{
    bool is_tensor = LLVMIsAArgument(place.base) && ir_is_entry(unit, LLVMGetParamParent(place.base));
    unsigned how = found->alignment_bytes | (found->is_write ? AICSIM_ACCESS_WRITES : 0) |
                   (unit->casts_offsets && !is_tensor ? AICSIM_ACCESS_MAY_BE_OFFSET : 0);
    ir_move_before(unit, found->instruction);
    LLVMValueRef pointer = LLVMGetOperand(found->instruction, found->operand);
    LLVMSetOperand(found->instruction, found->operand,
                   ir_build_call(unit, ir_pointer_type(), "aicsim_access",
                                 VALUES(pointer, build_size(unit, found), ir_int32((int)how))));
}

void accesses_announce(const ir_unit *unit)
{
    g_autoptr(GHashTable) references = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) accesses = list_accesses(unit);
    for (guint i = 0; i < accesses->len; i++) {
        const plain_access *found = &g_array_index(accesses, plain_access, i);
        ir_place place = ir_place_of(unit, LLVMGetOperand(found->instruction, found->operand));
        if (LLVMIsAAllocaInst(place.base)) {
            check_local(unit, found, place);
        } else if (!is_surely_harmless(unit, found, place, references)) {
            announce(unit, found, place);
        }
    }
}

static bool may_make_site(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_callee(instruction);
    return LLVMIsACallInst(instruction) &&
           !(callee && (LLVMGetIntrinsicID(callee) || g_str_equal(ir_name(callee), CORE_FUNCTION)));
}

static void track_calls_of(const ir_unit *unit, LLVMValueRef function)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    bool makes_sites = false;
    for (guint i = 0; i < instructions->len; i++) {
        makes_sites |= may_make_site(instructions->pdata[i]);
    }
    if (!makes_sites) {
        return;
    }
    ir_move_to_start(unit, function);
    LLVMValueRef caller = ir_build_call(unit, ir_pointer_type(), "llvm.returnaddress", VALUES(ir_int32(0)));
    ir_build_call(unit, LLVMVoidType(), "aicsim_enter_function", VALUES(caller));
    ir_call_before_returns(unit, function, "aicsim_leave_function", NULL);
}

void accesses_track_calls(const ir_unit *unit)
{
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        track_calls_of(unit, functions->pdata[i]);
    }
}
