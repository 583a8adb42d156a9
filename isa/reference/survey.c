// A call's rate depends on its arguments, so each overload is decoded with many drawn ones.
#include "isa/reference/survey.h"

#include "isa/reference/texts.h"

#include <stdlib.h>

enum { DRAWS = 1000, OPERAND_SPACING_BYTES = 1 << 15, HOST_WORDS = 16 };

typedef struct {
    isa_call call; // first, so that the callbacks find the rest
    const cJSON *constants;
    GRand *random;
    isa_registers registers; // kept from call to call, so that the setters prepare the calls that need them
    GPtrArray *origins;
    bool is_unsupported, is_guessed, is_trap; // in some draw for this call
} survey;

static void complain(isa_call *call, isa_problem problem, bool is_error, G_GNUC_UNUSED const char *message)
{
    survey *self = (survey *)call;
    self->is_trap |= problem == ISA_TRAPPED;
    self->is_unsupported |= problem == ISA_UNSUPPORTED && is_error;
    self->is_guessed |= problem == ISA_UNSUPPORTED && !is_error;
}

static bool resolve(G_GNUC_UNUSED isa_call *call, uint64_t pointer, isa_memory memory, isa_operand *operand)
{
    operand->memory = memory;
    operand->address = pointer;
    return true;
}

static void ignore(G_GNUC_UNUSED isa_call *call, G_GNUC_UNUSED isa_instruction *instruction)
{
}

static const char *constant_of(const isa_instruction *instruction)
{
    switch (instruction->kind) {
    case ISA_DATA:
        return instruction->work.rate ? instruction->work.rate : "read_latency_cycles";
    case ISA_SET_FLAG:
    case ISA_WAIT_FLAG:
        return "flag_cycles";
    case ISA_CROSS_ARRIVE:
    case ISA_CROSS_WAIT:
        return "cross_core_cycles";
    default:
        return "issue_cycles";
    }
}

static void note_origin(survey *self, const char *constant)
{
    const char *origin =
        cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_GetObjectItem(self->constants, constant), "origin"));
    if (!origin) {
        g_printerr("the timing profile has no %s\n", constant);
        exit(EXIT_FAILURE);
    }
    texts_add_once(self->origins, origin);
}

// A packed word with few bits set, so that each of its fields is often small.
static uint64_t draw_word(survey *self)
{
    uint64_t word = 0;
    for (int bit = 0; bit < 64; bit++) {
        word |= (uint64_t)(g_rand_int_range(self->random, 0, 6) == 0) << bit;
    }
    return word;
}

static uint64_t draw_argument(survey *self, const isa_parameter *parameter, int position, uint64_t *host_words)
{
    static const int64_t usual[] = {0, 0, 0, 1, 1, 1, 1, 2, 3, 4, 8, 16, 16, 32, 64};
    int64_t value = usual[g_rand_int_range(self->random, 0, G_N_ELEMENTS(usual))];
    switch (parameter->kind) {
    case ISA_POINTER:
        return (uint64_t)position * OPERAND_SPACING_BYTES;
    case ISA_RESULT:
    case ISA_HOST_POINTER:
        return (uintptr_t)host_words;
    case ISA_FIELD:
        if (parameter->field_bits == 64 && g_rand_boolean(self->random)) {
            return draw_word(self) & parameter->max;
        }
        return MIN((uint64_t)MAX(value, parameter->min), parameter->max);
    case ISA_CONFIG:
        return UINT64_C(0x100010) | (uint64_t)value << 16;
    default:
        return 0;
    }
}

static void try_overload(survey *self, const overload *choice)
{
    const isa_form *form = choice->form;
    self->call.source_type = choice->types.source;
    self->call.target_type = choice->types.target;
    self->registers.core.kind = form->cores & ISA_AIV ? ISA_AIV : ISA_AIC;
    for (int draw = 0; draw < DRAWS; draw++) {
        uint64_t arguments[ISA_MAX_ARGUMENTS], host_words[HOST_WORDS];
        for (uint64_t i = 0; i < HOST_WORDS; i++) {
            host_words[i] = (uint64_t)(draw % 2 + 1) * OPERAND_SPACING_BYTES + i * 512;
        }
        for (int i = 0; i < isa_parameter_count(form); i++) {
            arguments[i] = draw_argument(self, &form->parameters[i], i, host_words);
        }
        self->registers.vector.deq_kind = VECTOR_DEQ_RAW;
        self->registers.vector.deq_scale = 0;
        self->registers.vector.extreme_type = ISA_VOID;
        self->registers.vector.extreme_is_strided = false;
        self->registers.store_atomic_config = draw % 8;
        isa_instruction instruction = {0};
        if (isa_decode(form, arguments, &self->call, &instruction)) {
            note_origin(self, constant_of(&instruction));
        }
    }
}

static char *survey_call(survey *self, const call_name *name)
{
    g_autoptr(GPtrArray) origins = self->origins = texts_new();
    self->is_unsupported = self->is_guessed = self->is_trap = false;
    g_autoptr(GPtrArray) overloads = overloads_of(name);
    for (guint i = 0; i < overloads->len; i++) {
        try_overload(self, overloads->pdata[i]);
    }
    if (origins->len == 0 && !self->is_unsupported && !self->is_trap) {
        g_printerr("no drawn arguments suit %s\n", name->name);
        exit(EXIT_FAILURE);
    }
    if (self->is_guessed) {
        texts_add_once(origins, "draws a warning");
    }
    if (self->is_unsupported) {
        texts_add_once(origins, origins->len ? "some forms unsupported" : "unsupported");
    }
    return texts_join(origins, ", ");
}

GHashTable *survey_origins(const GArray *names, const cJSON *constants)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const isa_vector_results results = {0};
    survey self = {
        .call = {.results = &results, .complain = complain, .resolve = resolve, .issue_first = ignore},
        .constants = constants,
        .random = random,
        .registers = {.mask = {UINT64_MAX, UINT64_MAX}, .vector.va_set = UINT8_MAX, .architecture = &isa_arch_2201}};
    self.call.registers = &self.registers;
    GHashTable *origins = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < names->len; i++) {
        const call_name *name = &g_array_index(names, call_name, i);
        g_hash_table_insert(origins, name->name, survey_call(&self, name));
    }
    return origins;
}
