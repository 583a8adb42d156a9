// The host code's own accesses, which can race with a copy that is still queued.
#include "sim/compile/lower/steps.h"

enum { NO_ARGUMENT = -1 };

// The calls that fill, empty or compare a buffer. Each number is the position of an argument.
static const struct {
    const char *name;
    int written, read, size, count;
} library_calls[] = {
    {"llvm.memcpy.p0.p0.i64", 0, 1, 2, NO_ARGUMENT},
    {"llvm.memmove.p0.p0.i64", 0, 1, 2, NO_ARGUMENT},
    {"llvm.memset.p0.i64", 0, NO_ARGUMENT, 2, NO_ARGUMENT},
    {"memcmp", NO_ARGUMENT, 0, 2, NO_ARGUMENT},
    {"memcmp", NO_ARGUMENT, 1, 2, NO_ARGUMENT},
    {"read", 1, NO_ARGUMENT, 2, NO_ARGUMENT},
    {"pread", 1, NO_ARGUMENT, 2, NO_ARGUMENT},
    {"write", NO_ARGUMENT, 1, 2, NO_ARGUMENT},
    {"pwrite", NO_ARGUMENT, 1, 2, NO_ARGUMENT},
    {"fread", 0, NO_ARGUMENT, 1, 2},
    {"fwrite", NO_ARGUMENT, 0, 1, 2},
    {"_ZNSi4readEPcl", 1, NO_ARGUMENT, 2, NO_ARGUMENT},   // std::istream::read
    {"_ZNSo5writeEPKcl", NO_ARGUMENT, 1, 2, NO_ARGUMENT}, // std::ostream::write
};

static void announce(const ir_unit *unit, LLVMValueRef pointer, LLVMValueRef size_bytes, bool writes)
{
    LLVMValueRef base = ir_place_of(unit, pointer).base;
    if (!LLVMIsAAllocaInst(base) && !LLVMIsAGlobalValue(base)) {
        ir_build_call(unit, LLVMVoidType(), "aicsim_host_access", VALUES(pointer, size_bytes, ir_int32(writes)));
    }
}

// A program may have a function of its own under such a name.
static bool has_argument(LLVMValueRef call, int position, LLVMTypeRef type)
{
    return position == NO_ARGUMENT ||
           ((unsigned)position < LLVMGetNumArgOperands(call) && LLVMTypeOf(LLVMGetOperand(call, position)) == type);
}

static void announce_call(const ir_unit *unit, LLVMValueRef call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(library_calls); i++) {
        int written = library_calls[i].written, read = library_calls[i].read;
        int size = library_calls[i].size, count = library_calls[i].count;
        if (!g_str_equal(ir_name(LLVMGetCalledValue(call)), library_calls[i].name) ||
            !has_argument(call, written, ir_pointer_type()) || !has_argument(call, read, ir_pointer_type()) ||
            !has_argument(call, size, LLVMInt64Type()) || !has_argument(call, count, LLVMInt64Type())) {
            continue;
        }
        ir_move_before(unit, call);
        LLVMValueRef size_bytes = LLVMGetOperand(call, size);
        if (count != NO_ARGUMENT) {
            size_bytes = LLVMBuildMul(unit->builder, size_bytes, LLVMGetOperand(call, count), "");
        }
        if (read != NO_ARGUMENT) {
            announce(unit, LLVMGetOperand(call, read), size_bytes, false);
        }
        if (written != NO_ARGUMENT) {
            announce(unit, LLVMGetOperand(call, written), size_bytes, true);
        }
    }
}

void host_accesses_announce(const ir_unit *unit)
{
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef next = instructions->pdata[i];
        if (LLVMIsALoadInst(next)) {
            ir_move_before(unit, next);
            announce(unit, LLVMGetOperand(next, 0), ir_int64(ir_size_bytes(unit, LLVMTypeOf(next))), false);
        } else if (LLVMIsAStoreInst(next)) {
            ir_move_before(unit, next);
            announce(unit, LLVMGetOperand(next, 1), ir_int64(ir_size_bytes(unit, LLVMTypeOf(LLVMGetOperand(next, 0)))),
                     true);
        } else if (LLVMIsACallInst(next) || LLVMIsAInvokeInst(next)) {
            announce_call(unit, next);
        }
    }
}
