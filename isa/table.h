// The instruction table: one row for each form of a call. The kernel-facing header, the decoder, the coverage page and
// the names in reports all come from it. A row is a call of the C API, or one of the compiler's intrinsics.
#pragma once

#include "isa/instruction.h"

typedef enum {
    ISA_PARAMETER_END,
    ISA_POINTER,      // becomes the next operand
    ISA_OFFSET,       // an integer that addresses `memory` (the bias table); becomes the next operand
    ISA_FIELD,        // an integer, enumerator or bool, which arrives in 64 bits and is checked against its limits
    ISA_VALUE,        // a number converted to the parameter's type; its bits arrive in the low end of the argument
    ISA_CONFIG,       // a union named by `c_type`; its `.config` word arrives
    ISA_RESULT,       // a reference that the call fills, of the parameter's type; its host address arrives
    ISA_HOST_POINTER, // an array in the kernel's own memory, or an address that is never accessed; arrives as it is
} isa_parameter_kind;

// A parameter's type is an isa_type, or one of these two, which stand for the sides of the form's type pair.
enum { ISA_SOURCE_TYPE = ISA_TYPE_COUNT, ISA_TARGET_TYPE };

typedef struct {
    const char *name; // the vendor's
    uint8_t kind;     // isa_parameter_kind
    uint8_t type;
    uint8_t memory;           // isa_memory
    bool reads, writes;       // decoding may narrow these in the operand
    bool dropped;             // a field that the decoder does not get, so the later arguments move up
    uint16_t alignment_bytes; // checked before decoding; 0 leaves it to the decoder
    uint8_t field_bits;       // the width of the vendor's C type, which decides what the card would use
    int64_t min;
    uint64_t max;
    const char *c_type; // for enumerations and unions
} isa_parameter;

#define ISA_IN(name_, memory_, type_, alignment_)                                                                      \
    {.name = (name_),                                                                                                  \
     .kind = ISA_POINTER,                                                                                              \
     .memory = (memory_),                                                                                              \
     .type = (type_),                                                                                                  \
     .reads = true,                                                                                                    \
     .alignment_bytes = (alignment_)}
#define ISA_OUT(name_, memory_, type_, alignment_)                                                                     \
    {.name = (name_),                                                                                                  \
     .kind = ISA_POINTER,                                                                                              \
     .memory = (memory_),                                                                                              \
     .type = (type_),                                                                                                  \
     .writes = true,                                                                                                   \
     .alignment_bytes = (alignment_)}
#define ISA_LIMITED(name_, bits_, min_, max_)                                                                          \
    {.name = (name_), .kind = ISA_FIELD, .field_bits = (bits_), .min = (min_), .max = (max_)}
#define ISA_UINT(name_, bits_) ISA_LIMITED(name_, bits_, 0, UINT64_MAX >> (64 - (bits_)))
// Any value other than 0 arrives as 1.
#define ISA_BOOL(name_) {.name = (name_), .kind = ISA_FIELD, .field_bits = 1, .max = 1, .c_type = "bool"}
#define ISA_NUMBER(name_, type_) {.name = (name_), .kind = ISA_VALUE, .type = (type_)}
#define ISA_ENUM(name_, c_type_, max_)                                                                                 \
    {.name = (name_), .kind = ISA_FIELD, .field_bits = 32, .max = (max_), .c_type = (c_type_)}
// A field that changes nothing on this architecture.
#define ISA_UNUSED(name_, bits_)                                                                                       \
    {.name = (name_), .kind = ISA_FIELD, .field_bits = (bits_), .max = UINT64_MAX, .dropped = true}
// A switch whose effect the vendor does not give, so that it is unsupported unless it is off.
#define ISA_OFF(name_) {.name = (name_), .kind = ISA_FIELD, .field_bits = 1, .c_type = "bool", .dropped = true}
#define ISA_ADDRESS(name_) {.name = (name_), .kind = ISA_HOST_POINTER}
#define ISA_END {.kind = ISA_PARAMETER_END}

// Lists of these end with a source of ISA_TYPE_COUNT.
typedef struct {
    uint8_t source, target;
} isa_type_pair;

#define ISA_SAME(type_) {(type_), (type_)}
#define ISA_TYPES_END {ISA_TYPE_COUNT, ISA_TYPE_COUNT}
#define ISA_ONLY(source_, target_) ((const isa_type_pair[]){{(source_), (target_)}, ISA_TYPES_END})

enum { ISA_MAX_ARGUMENTS = 20 };

// A kernel names a call in one word, which is a positive `int`.
typedef struct {
    unsigned form_number;
    isa_type_pair types;
    bool is_sync_twin;
} isa_call_code;

enum { ISA_CODE_SOURCE_SHIFT = 16, ISA_CODE_TARGET_SHIFT = 23, ISA_CODE_SYNC_SHIFT = 30, ISA_CODE_TYPE_MASK = 0x7f };
_Static_assert((int)ISA_TYPE_COUNT <= (int)ISA_CODE_TYPE_MASK, "the types outgrew the call code");

static inline uint32_t isa_call_code_join(isa_call_code code)
{
    return code.form_number | (uint32_t)code.types.source << ISA_CODE_SOURCE_SHIFT |
           (uint32_t)code.types.target << ISA_CODE_TARGET_SHIFT | (uint32_t)code.is_sync_twin << ISA_CODE_SYNC_SHIFT;
}

static inline isa_call_code isa_call_code_split(uint32_t word)
{
    return (isa_call_code){.form_number = (uint16_t)word,
                           .types = {word >> ISA_CODE_SOURCE_SHIFT & ISA_CODE_TYPE_MASK,
                                     word >> ISA_CODE_TARGET_SHIFT & ISA_CODE_TYPE_MASK},
                           .is_sync_twin = word >> ISA_CODE_SYNC_SHIFT & 1};
}

// One call on its way to becoming an instruction.
struct isa_call {
    const uint64_t *arguments; // in the order of the form's parameters, with every field within its limits
    isa_type source_type, target_type;
    isa_registers *registers;
    const isa_vector_results *results; // up to date only for a form that `reads_results`
    uint64_t returned;                 // the bits of the call's value
    const char *parameter_name;        // of the pointer being resolved
    bool ends_with_barrier;            // it is the `_sync` twin; the decoder clears this where the twin has none

    // Supplied by the engine. An error ends the run once the decoder returns; a warning does not.
    void (*complain)(isa_call *call, isa_problem problem, bool is_error, const char *message);
    // Makes an operand of a pointer that the call holds in a register or an array. False after a finding.
    bool (*resolve)(isa_call *call, uint64_t pointer, isa_memory memory, isa_operand *operand);
    // Issues an instruction ahead of the one being decoded, for the few calls that are several.
    void (*issue_first)(isa_call *call, isa_instruction *instruction);
};

// Both word the message as "NAME: text". `isa_refuse` returns false, so that a decoder can end in it.
bool isa_refuse(isa_call *call, isa_problem problem, const char *format, ...) __attribute__((format(printf, 3, 4)));
void isa_warn(isa_call *call, isa_problem problem, const char *format, ...) __attribute__((format(printf, 3, 4)));

// For an intrinsic whose arguments are packed into words, or come in another order than its decoder takes them.
typedef struct {
    const isa_parameter *parameters; // the decoder's
    void (*unpack)(const uint64_t *passed, uint64_t *arguments);
} isa_unpacking;

static inline uint64_t isa_bits(uint64_t word, unsigned lowest, unsigned count)
{
    return word >> lowest & ((UINT64_C(1) << count) - 1);
}

struct isa_form {
    const char *name;     // "asc_add"; forms of one name differ in their count of parameters or in their types
    const char *mnemonic; // for timelines: "VADD"
    const isa_parameter *parameters;
    const isa_unpacking *unpacking; // or NULL
    // NULL if no parameter takes its type from a pair. Where two forms of one name and length both accept a call, the
    // one with types wins.
    const isa_type_pair *types;
    const char *returned_pointer; // the C type of a value that is a pointer
    uint8_t returns;              // isa_type
    uint8_t pipe;                 // isa_pipe
    uint8_t cores;                // isa_core_kind
    bool has_sync_twin;
    bool reads_results;      // it hands a value computed by a pipe to the scalar code
    bool reads_clock;        // the engine brings `system_ticks` and `program_counter` up to date first
    bool idle_on_other_core; // on the other kind of core it does nothing, and that is no fault
    // Completes the record and updates the registers. The record arrives zeroed up to its operands, with `form`,
    // `site`, `pipe` and the operands of pointer parameters set, and `kind` ISA_SCALAR on PIPE_S or else ISA_DATA.
    // An operand that the decoder adds (the bias table, the scales) needs `memory`, `address`, `reads` or `writes`,
    // and a `region` of -1. False after `isa_refuse`.
    bool (*decode)(isa_instruction *instruction, isa_call *call);
    const void *variant; // whatever tells this row from others that share its decoder
};

// Each source file lists its rows in one of these, and an architecture lists its families.
struct isa_family {
    const isa_form *forms;
    size_t form_count;
};

#define ISA_FAMILY(forms_) {(forms_), sizeof(forms_) / sizeof((forms_)[0])}

// The table holds the forms of each architecture in turn, and a form's number is its position there. The number holds
// for one build only, so no file stores it.
size_t isa_form_count(void);
const isa_form *isa_form_at(size_t number);

typedef struct {
    size_t first, end;
} isa_form_range;

isa_form_range isa_forms_of(const isa_architecture *architecture);
int isa_parameter_count(const isa_form *form);
// An intrinsic needs no header, and its declaration cuts each argument to the width of its field.
bool isa_is_intrinsic(const isa_form *form);

// The isa_type that a parameter has in a call with these types.
static inline isa_type isa_parameter_type(const isa_parameter *parameter, isa_type_pair types)
{
    if (parameter->type == ISA_SOURCE_TYPE) {
        return types.source;
    }
    return parameter->type == ISA_TARGET_TYPE ? types.target : parameter->type;
}

// The parameters as the decoder gets them. Their pointers are the operands.
static inline const isa_parameter *isa_decoded_parameters(const isa_form *form)
{
    return form->unpacking ? form->unpacking->parameters : form->parameters;
}

// Checks each field's limits and each pointer's alignment, then runs the form's decoder. False after a complaint.
// `arguments` has room for ISA_MAX_ARGUMENTS. It sets `call->arguments`, and leaves the instruction's `site` alone.
bool isa_decode(const isa_form *form, uint64_t *arguments, isa_call *call, isa_instruction *instruction);
