// What a card lacks, in the code that an entry still reaches once constants are folded. Whether that code runs does not
// matter, so the entry reports each case as it starts, from a call that has the source lines of the offending code.
#include "aicsim/runtime.h"
#include "sim/compile/lower/steps.h"

#include <string.h>

#define VIRTUAL_MARK "aicsim_virtual_call"
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const ir_unit *unit;
    LLVMValueRef entry_start;
    GHashTable *visited, *callers;
} entry_walk;

// The optimiser can see through a virtual call, but the vendor's compiler refuses it all the same.
void restrictions_prepare(const ir_unit *unit)
{
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef load = instructions->pdata[i];
        if (LLVMIsALoadInst(load) && g_str_has_prefix(ir_name(load), "vtable")) {
            ir_move_before(unit, load);
            ir_build_call(unit, LLVMVoidType(), VIRTUAL_MARK, NULL);
        }
    }
}

static void report(const entry_walk *walk, LLVMMetadataRef location, aicsim_problem problem, const char *name,
                   uint64_t size_bytes)
{
    ir_move_before(walk->unit, walk->entry_start);
    if (location) {
        LLVMSetCurrentDebugLocation2(walk->unit->builder, location);
    }
    ir_build_call(walk->unit, LLVMVoidType(), "aicsim_report_problem",
                  VALUES(ir_int32(problem), ir_string(walk->unit, name), ir_int64(size_bytes)));
}

// "sinf" and "llvm.sin.f32" are both "sin". NULL for sqrt, abs, min, max and whatever is not of libm.
static const char *libm_name(const char *callee)
{
    static const char *const names[] = {
        "sin",   "cos",   "tan",   "asin",   "acos",  "atan",   "atan2",     "sinh",      "cosh",  "tanh",
        "asinh", "acosh", "atanh", "exp",    "exp2",  "exp10",  "expm1",     "log",       "log2",  "log10",
        "log1p", "pow",   "cbrt",  "hypot",  "erf",   "erfc",   "lgamma",    "tgamma",    "floor", "ceil",
        "trunc", "round", "rint",  "lround", "lrint", "llrint", "llround",   "nearbyint", "fmod",  "modf",
        "frexp", "ldexp", "logb",  "scalbn", "fdim",  "fma",    "remainder", "nextafter",
    };
    const char *name = g_str_has_prefix(callee, "llvm.") ? callee + strlen("llvm.") : callee;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_str_has_prefix(name, names[i])) {
            const char *suffix = name + strlen(names[i]);
            if (*suffix == '.' || g_strv_contains(NAMES("", "f", "l"), suffix)) {
                return names[i];
            }
        }
    }
    return NULL;
}

// A conversion alone is none, since printf needs it.
static bool is_double_arithmetic(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode != LLVMFAdd && opcode != LLVMFSub && opcode != LLVMFMul && opcode != LLVMFDiv && opcode != LLVMFCmp) {
        return false;
    }
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    return kind == LLVMDoubleTypeKind || kind == LLVMX86_FP80TypeKind || kind == LLVMFP128TypeKind;
}

static void judge_library_call(const entry_walk *walk, const char *callee, LLVMMetadataRef location)
{
    if (g_str_equal(callee, VIRTUAL_MARK)) {
        report(walk, location, AICSIM_PROBLEM_VIRTUAL, "", 0);
    } else if (g_str_has_prefix(callee, "_Znw") || g_str_has_prefix(callee, "_Zna")) {
        report(walk, location, AICSIM_PROBLEM_HEAP, "new", 0);
    } else if (g_strv_contains(NAMES("malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign"), callee)) {
        report(walk, location, AICSIM_PROBLEM_HEAP, callee, 0);
    } else if (g_strv_contains(NAMES("fopen", "fopen64", "open", "open64"), callee)) {
        report(walk, location, AICSIM_PROBLEM_FILES, callee, 0);
    } else if (libm_name(callee)) {
        report(walk, location, AICSIM_PROBLEM_LIBM, libm_name(callee), 0);
    }
}

static void judge_function(const entry_walk *walk, LLVMValueRef function, LLVMMetadataRef call)
{
    if (!g_hash_table_add(walk->visited, function)) {
        return;
    }
    g_hash_table_add(walk->callers, function);
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef next = instructions->pdata[i], callee = ir_callee(next);
        if (!callee && !is_double_arithmetic(next)) {
            continue;
        }
        LLVMMetadataRef location = stack_location_under(LLVMInstructionGetDebugLoc(next), call);
        if (callee && g_hash_table_contains(walk->callers, callee)) {
            report(walk, location, AICSIM_PROBLEM_RECURSION, ir_function_name(callee), 0);
        } else if (callee && !LLVMIsDeclaration(callee)) {
            judge_function(walk, callee, location);
        } else if (ir_in_header(walk->unit, next)) {
            continue;
        } else if (callee) {
            judge_library_call(walk, ir_name(callee), location);
        } else {
            report(walk, location, AICSIM_PROBLEM_DOUBLE, "", 0);
        }
    }
    g_hash_table_remove(walk->callers, function);
}

static void judge_entry(const ir_unit *unit, LLVMValueRef entry)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL), callers = g_hash_table_new(NULL, NULL);
    const entry_walk walk = {unit, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(entry)), visited, callers};
    stack_use stack = stack_deepest(entry);
    if (stack.bytes > AICSIM_CARD_STACK_BYTES) {
        g_autofree char *name = locals_name(stack.largest);
        report(&walk, stack.location, AICSIM_PROBLEM_STACK, name, stack.bytes);
    }
    judge_function(&walk, entry, NULL);

    // Those that are called through a pointer are put down to the start of the entry.
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    ir_add_reached(reached, entry);
    ir_move_before(unit, walk.entry_start);
    LLVMMetadataRef start = LLVMGetCurrentDebugLocation2(unit->builder);
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        if (g_hash_table_contains(reached, functions->pdata[i])) {
            judge_function(&walk, functions->pdata[i], start);
        }
    }
}

void restrictions_judge(const ir_unit *unit)
{
    for (guint i = 0; i < unit->entries->len; i++) {
        judge_entry(unit, ((const ir_entry *)unit->entries->pdata[i])->function);
    }
    g_autoptr(GPtrArray) marks = ir_calls_of(unit, VIRTUAL_MARK);
    for (guint i = 0; i < marks->len; i++) {
        LLVMInstructionEraseFromParent(marks->pdata[i]);
    }
}
