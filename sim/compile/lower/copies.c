// Copying a struct reads its members and not its padding, which nobody need have written. clang tells the members only
// in its notes on aliasing. Those are then dropped, because kernels reinterpret memory freely.
#include "sim/compile/lower/steps.h"

#include <string.h>

// A note has three operands for each member.
enum { MEMBER_OFFSET, MEMBER_SIZE, MEMBER_OPERANDS = 3 };

static uint64_t number_at(LLVMValueRef note, unsigned position)
{
    return LLVMConstIntGetZExtValue(LLVMGetOperand(note, position));
}

static void build_copy(const ir_unit *unit, LLVMValueRef target, LLVMValueRef source, uint64_t begin, uint64_t end)
{
    LLVMBuildMemCpy(unit->builder, ir_build_offset(unit, target, begin), 1, ir_build_offset(unit, source, begin), 1,
                    ir_int64(end - begin));
}

static uint64_t member_bytes(LLVMValueRef members)
{
    uint64_t total_bytes = 0;
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(members); i += MEMBER_OPERANDS) {
        total_bytes += number_at(members, i + MEMBER_SIZE);
    }
    return total_bytes;
}

// The members are gathered on the stack, so that the target is still written whole.
static void gather_members(const ir_unit *unit, LLVMValueRef copy, LLVMValueRef members)
{
    LLVMValueRef source = LLVMGetOperand(copy, 1), size = LLVMGetOperand(copy, 2);
    if (!LLVMIsAConstantInt(size) || LLVMIsAAllocaInst(ir_place_of(unit, source).base) || ir_in_header(unit, copy) ||
        member_bytes(members) >= LLVMConstIntGetZExtValue(size)) {
        return;
    }
    ir_move_to_start(unit, ir_function_of(copy));
    LLVMValueRef gathered =
        LLVMBuildAlloca(unit->builder, LLVMArrayType2(LLVMInt8Type(), LLVMConstIntGetZExtValue(size)), "");
    LLVMSetAlignment(gathered, 64);
    ir_move_before(unit, copy);
    LLVMBuildMemSet(unit->builder, gathered, LLVMConstNull(LLVMInt8Type()), size, 1);
    uint64_t begin = 0, end = 0;
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(members); i += MEMBER_OPERANDS) {
        uint64_t offset_bytes = number_at(members, i + MEMBER_OFFSET);
        if (offset_bytes != end) {
            build_copy(unit, gathered, source, begin, end);
            begin = offset_bytes;
        }
        end = offset_bytes + number_at(members, i + MEMBER_SIZE);
    }
    build_copy(unit, gathered, source, begin, end);
    LLVMSetOperand(copy, 1, gathered);
}

void copies_skip_padding(const ir_unit *unit)
{
    unsigned type_note = LLVMGetMDKindID("tbaa", strlen("tbaa"));
    unsigned members_note = LLVMGetMDKindID("tbaa.struct", strlen("tbaa.struct"));
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i], members = LLVMGetMetadata(instruction, members_note);
        if (members && LLVMIsAMemCpyInst(instruction)) {
            gather_members(unit, instruction, members);
        }
        LLVMSetMetadata(instruction, type_note, NULL);
        LLVMSetMetadata(instruction, members_note, NULL);
    }
}
