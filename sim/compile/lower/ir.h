// One build of one source file as LLVM's IR, and what every step of `aicsim-lower` needs to read and edit it.
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <stdbool.h>

#define CORE_FUNCTION "aicsim_core"

typedef struct {
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    char **header_folders; // of the kernel-facing headers
    char *tensor_api_folder;
    bool casts_offsets; // the source casts to __ubuf__ pointers, so a null pointer may be the start of UB
    bool counts_queues; // the source is C, whose queues run our code on a card too
    bool watches_integers;
    GPtrArray *entries; // of ir_entry
} ir_unit;

// A later one outranks an earlier: KERNEL_TASK_TYPE_DEFAULT, KERNEL_TASK_TYPE, and __vector__ and its kin.
typedef enum { KIND_UNSTATED, KIND_BY_DEFAULT, KIND_BY_KEY, KIND_BY_WORD } kind_source;

typedef struct {
    LLVMValueRef function;
    char *symbol;
    bool is_instance; // of a template, and the one that the case names
    kind_source kind_source;
    int cube_ratio, vector_ratio, mixed;
} ir_entry;

// Lists that stay as they are while the code is edited. The caller frees them.
GPtrArray *ir_functions(const ir_unit *unit); // those with a body
GPtrArray *ir_instructions(LLVMValueRef function);
GPtrArray *ir_all_instructions(const ir_unit *unit);
GPtrArray *ir_calls_of(const ir_unit *unit, const char *name);
// Adds a function or variable to the set, with all those that it refers to.
void ir_add_reached(GHashTable *reached, LLVMValueRef value);

const char *ir_name(LLVMValueRef value);
char *ir_demangled_name(LLVMValueRef global);
char *ir_source_name(LLVMValueRef global); // without its scope
const char *ir_function_name(LLVMValueRef function);
const char *ir_text(LLVMValueRef string_variable);
// The function that an instruction calls by name, or NULL; and its name, or "".
LLVMValueRef ir_callee(LLVMValueRef instruction);
const char *ir_callee_name(LLVMValueRef instruction);
LLVMValueRef ir_function_of(LLVMValueRef instruction);
bool ir_is_entry(const ir_unit *unit, LLVMValueRef function);
uint64_t ir_size_bytes(const ir_unit *unit, LLVMTypeRef type);

// The start of the function stands in for an instruction that has no place. NULL if that has none either.
LLVMMetadataRef ir_location_of(LLVMValueRef instruction);
char *ir_path_of(LLVMMetadataRef location); // empty for NULL
// Whether the instruction was written in the kernel-facing headers, wherever it has been inlined since.
bool ir_in_header(const ir_unit *unit, LLVMValueRef instruction);
bool ir_in_file(LLVMValueRef instruction, const char *path_suffix);
bool ir_under_tensor_api(const ir_unit *unit, LLVMValueRef instruction);

// The variable, parameter or call that a pointer was reached from by indexing.
typedef struct {
    LLVMValueRef base;
    bool is_constant;
    int64_t offset_bytes;
} ir_place;
ir_place ir_place_of(const ir_unit *unit, LLVMValueRef pointer);

// New code goes there, with the source line of that place.
void ir_move_before(const ir_unit *unit, LLVMValueRef instruction);
void ir_move_to_start(const ir_unit *unit, LLVMValueRef function);
// Makes a function of ours one that the pass "always-inline" inlines, with its caller's source line. Returns its first
// block.
LLVMBasicBlockRef ir_start_inline_function(const ir_unit *unit, LLVMValueRef function);
// Declares the function by its arguments if need be. The list ends with NULL.
LLVMValueRef ir_build_call(const ir_unit *unit, LLVMTypeRef result, const char *name, LLVMValueRef *arguments);
#define VALUES(...) ((LLVMValueRef[]){__VA_ARGS__, NULL})
void ir_call_before_returns(const ir_unit *unit, LLVMValueRef function, const char *name, LLVMValueRef *arguments);
// The running core's aicsim_core_state. shortcuts_insert leaves one such call in each function.
LLVMValueRef ir_build_core(const ir_unit *unit);
LLVMValueRef ir_build_offset(const ir_unit *unit, LLVMValueRef pointer, uint64_t offset_bytes);
// Loads the 64-bit number that lies there.
LLVMValueRef ir_build_field(const ir_unit *unit, LLVMValueRef pointer, uint64_t offset_bytes);
LLVMValueRef ir_string(const ir_unit *unit, const char *text);
LLVMValueRef ir_int32(int value);
LLVMValueRef ir_int64(uint64_t value);
LLVMTypeRef ir_pointer_type(void);

unsigned ir_attribute_kind(const char *name);
void ir_add_attribute(LLVMValueRef function, const char *name, uint64_t value);
// What a parameter, or an argument of a call, points to if that is passed by value; or NULL.
LLVMTypeRef ir_by_value_type(LLVMValueRef function_or_call, unsigned position);
void ir_run_passes(const ir_unit *unit, const char *passes);
