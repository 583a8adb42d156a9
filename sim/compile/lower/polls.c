// Finds the loops that wait for a value in memory, and brackets the loads and calls that decide whether they go on.
// Such a loop has an exit that depends on memory and on nothing that the loop itself carries from turn to turn. Only
// the code can tell a poll that succeeds at its first try from a read that races.
#include "sim/compile/lower/steps.h"

#define POLL_FUNCTION "aicsim_poll"

typedef struct {
    const ir_unit *unit;
    GHashTable *predecessors; // of each block that can be reached
    GHashTable *back_edges;   // for the first block of each loop, the blocks that jump back to it
    GHashTable *on_path;
    // Source locations and pointers. A first try that stands ahead of its loop shares one or the other with it.
    GHashTable *polling_places;
} loop_search;

typedef struct {
    LLVMBasicBlockRef head;
    GHashTable *blocks;
    GHashTable *stored_pointers;
} loop;

static GHashTable *create_lists(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static GPtrArray *list_of(GHashTable *lists, LLVMBasicBlockRef block)
{
    if (!g_hash_table_contains(lists, block)) {
        g_hash_table_insert(lists, block, g_ptr_array_new());
    }
    return g_hash_table_lookup(lists, block);
}

static void trace_edges(loop_search *search, LLVMBasicBlockRef block)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    g_hash_table_add(search->on_path, block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(jump, i);
        bool is_new = !g_hash_table_contains(search->predecessors, next);
        g_ptr_array_add(list_of(search->predecessors, next), block);
        if (g_hash_table_contains(search->on_path, next)) {
            g_ptr_array_add(list_of(search->back_edges, next), block);
        } else if (is_new) {
            trace_edges(search, next);
        }
    }
    g_hash_table_remove(search->on_path, block);
}

static void add_to_loop(const loop_search *search, loop *found, LLVMBasicBlockRef block)
{
    if (!g_hash_table_add(found->blocks, block)) {
        return;
    }
    for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next)) {
        if (LLVMIsAStoreInst(next)) {
            g_hash_table_add(found->stored_pointers, LLVMGetOperand(next, 1));
        }
    }
    const GPtrArray *before = list_of(search->predecessors, block);
    for (guint i = 0; block != found->head && i < before->len; i++) {
        add_to_loop(search, found, before->pdata[i]);
    }
}

// What a block's last instruction chooses by, or NULL.
static LLVMValueRef condition_of(LLVMBasicBlockRef block)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    return LLVMGetNumSuccessors(jump) > 1 ? LLVMGetOperand(jump, 0) : NULL;
}

// Gathers the instructions of the loop that a value depends on. False if it depends on an earlier turn.
static bool gather_inputs(const loop *around, LLVMValueRef value, GHashTable *inputs)
{
    if (!value || !LLVMIsAInstruction(value) ||
        !g_hash_table_contains(around->blocks, LLVMGetInstructionParent(value)) || !g_hash_table_add(inputs, value)) {
        return true;
    }
    if (LLVMIsALoadInst(value) && g_hash_table_contains(around->stored_pointers, LLVMGetOperand(value, 0))) {
        return false;
    }
    if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == around->head) {
        return false;
    }
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++) {
        if (!gather_inputs(around, condition_of(LLVMGetIncomingBlock(value, i)), inputs)) {
            return false;
        }
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        if (!gather_inputs(around, LLVMGetOperand(value, i), inputs)) {
            return false;
        }
    }
    return true;
}

static bool may_read_device(const ir_unit *unit, LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction)) {
        LLVMValueRef base = ir_place_of(unit, LLVMGetOperand(instruction, 0)).base;
        return !LLVMIsAAllocaInst(base) && !LLVMIsAGlobalVariable(base);
    }
    LLVMValueRef callee = ir_callee(instruction);
    return callee && (!LLVMIsDeclaration(callee) || g_str_equal(ir_name(callee), "aicsim_call"));
}

static bool joins_conditions(const loop *around, LLVMValueRef value)
{
    if (!value || !LLVMIsAInstruction(value) || LLVMTypeOf(value) != LLVMInt1Type() ||
        !g_hash_table_contains(around->blocks, LLVMGetInstructionParent(value))) {
        return false;
    }
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMSelect;
}

static void note_condition(loop_search *search, const loop *around, LLVMValueRef condition)
{
    // In `*flag == 0 && tries < limit` the first part is a poll, although the second counts.
    if (joins_conditions(around, condition)) {
        for (int i = 0; i < LLVMGetNumOperands(condition); i++) {
            note_condition(search, around, LLVMGetOperand(condition, i));
        }
        return;
    }
    g_autoptr(GHashTable) inputs = g_hash_table_new(NULL, NULL);
    if (!gather_inputs(around, condition, inputs)) {
        return;
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, inputs);
    for (void *input; g_hash_table_iter_next(&each, &input, NULL);) {
        if (may_read_device(search->unit, input) && LLVMInstructionGetDebugLoc(input)) {
            g_hash_table_add(search->polling_places, LLVMInstructionGetDebugLoc(input));
            if (LLVMIsALoadInst(input)) {
                g_hash_table_add(search->polling_places, LLVMGetOperand(input, 0));
            }
        }
    }
}

static bool leaves(const loop *around, LLVMBasicBlockRef block)
{
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(jump, i);
        // A failed assertion is no way out.
        if (!g_hash_table_contains(around->blocks, next) &&
            !LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(next))) {
            return true;
        }
    }
    return false;
}

static void search_loop(void *head, void *last_blocks, void *context)
{
    loop_search *search = context;
    g_autoptr(GHashTable) blocks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stored_pointers = g_hash_table_new(NULL, NULL);
    loop found = {head, blocks, stored_pointers};
    const GPtrArray *lasts = last_blocks;
    for (guint i = 0; i < lasts->len; i++) {
        add_to_loop(search, &found, lasts->pdata[i]);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, blocks);
    for (void *block; g_hash_table_iter_next(&each, &block, NULL);) {
        if (leaves(&found, block)) {
            note_condition(search, &found, condition_of(block));
        }
    }
}

static void bracket(const ir_unit *unit, LLVMValueRef instruction)
{
    ir_move_before(unit, instruction);
    ir_build_call(unit, LLVMVoidType(), POLL_FUNCTION, VALUES(ir_int32(1)));
    ir_move_before(unit, LLVMGetNextInstruction(instruction));
    ir_build_call(unit, LLVMVoidType(), POLL_FUNCTION, VALUES(ir_int32(-1)));
}

static void mark_function(const ir_unit *unit, LLVMValueRef function)
{
    g_autoptr(GHashTable) predecessors = create_lists();
    g_autoptr(GHashTable) back_edges = create_lists();
    g_autoptr(GHashTable) on_path = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) polling_places = g_hash_table_new(NULL, NULL);
    loop_search search = {unit, predecessors, back_edges, on_path, polling_places};
    trace_edges(&search, LLVMGetEntryBasicBlock(function));
    g_hash_table_foreach(back_edges, search_loop, &search);
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef next = instructions->pdata[i];
        bool is_polling_place =
            g_hash_table_contains(polling_places, LLVMInstructionGetDebugLoc(next)) ||
            (LLVMIsALoadInst(next) && g_hash_table_contains(polling_places, LLVMGetOperand(next, 0)));
        if (is_polling_place && may_read_device(unit, next)) {
            bracket(unit, next);
        }
    }
}

void polls_mark(const ir_unit *unit)
{
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        mark_function(unit, functions->pdata[i]);
    }
    if (LLVMGetNamedFunction(unit->module, POLL_FUNCTION)) {
        LLVMValueRef mark = LLVMAddGlobal(unit->module, LLVMInt32Type(), "aicsim.polls");
        LLVMSetInitializer(mark, ir_int32(1));
        LLVMSetGlobalConstant(mark, true);
        LLVMSetLinkage(mark, LLVMWeakODRLinkage);
    }
}
