// Prints docs/coverage.md, given the family's timing profile. A call's rate depends on its arguments, so each overload
// is decoded with many drawn ones, and the page names the origin of every rate that comes up.
#include "isa/header/cpp_coverage.h"
#include "isa/header/overloads.h"

#include <cJSON.h>
#include <stdio.h>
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

static void add_once(GPtrArray *texts, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL)) {
        g_ptr_array_add(texts, g_strdup(text));
    }
}

static void complain(isa_call *call, isa_problem problem, bool is_error, G_GNUC_UNUSED const char *message)
{
    survey *self = (survey *)call;
    self->is_trap |= problem == ISA_TRAPPED;
    *(is_error ? &self->is_unsupported : &self->is_guessed) |= problem == ISA_UNSUPPORTED;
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
    add_once(self->origins, origin);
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

static void print_cell(GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        printf("%s %s", i ? "," : "", (const char *)texts->pdata[i]);
    }
    printf(" |");
}

static void print_row(survey *self, const call_name *name)
{
    g_autoptr(GPtrArray) pipes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) types = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) origins = self->origins = g_ptr_array_new_with_free_func(g_free);
    unsigned cores = 0;
    bool has_twin = false;
    self->is_unsupported = self->is_guessed = self->is_trap = false;
    for (guint set = 0; set < name->sets->len; set++) {
        const GArray *overloads = g_array_index(name->sets, overload_set, set).overloads;
        for (guint i = 0; i < overloads->len; i++) {
            const overload *choice = &g_array_index(overloads, overload, i);
            isa_type_pair pair = choice->types;
            g_autofree char *text = g_strjoin("→", isa_type_name(pair.source),
                                              pair.source == pair.target ? NULL : isa_type_name(pair.target), NULL);
            if (choice->form->types) {
                add_once(types, text);
            }
            add_once(pipes, isa_pipe_name(choice->form->pipe) + strlen("PIPE_"));
            cores |= choice->form->cores;
            has_twin |= choice->form->has_sync_twin;
            try_overload(self, choice);
        }
    }
    if (origins->len == 0 && !self->is_unsupported && !self->is_trap) {
        g_printerr("no drawn arguments suit %s\n", name->name);
        exit(EXIT_FAILURE);
    }
    if (self->is_guessed) {
        add_once(origins, "draws a warning");
    }
    if (self->is_unsupported) {
        add_once(origins, origins->len ? "some forms unsupported" : "unsupported");
    }
    printf("| `%s`%s | %s |", name->name, has_twin ? " †" : "",
           cores == ISA_ANY_CORE ? "both"
           : cores == ISA_AIC    ? "cube"
                                 : "vector");
    print_cell(pipes);
    print_cell(types);
    print_cell(origins);
    printf("\n");
}

static void print_table(survey *self, bool of_intrinsics)
{
    printf("| Call | Core | Pipe | Types | Cost |\n|---|---|---|---|---|\n");
    g_autoptr(GArray) names = overloads_by_name(&isa_arch_2201, of_intrinsics);
    for (guint i = 0; i < names->len; i++) {
        const call_name *name = &g_array_index(names, call_name, i);
        if (!name->is_sync_twin && !g_str_has_prefix(name->name, "aicsim_")) {
            print_row(self, name);
        }
    }
}

int main(int argc, char **argv)
{
    g_autofree char *text = NULL;
    if (argc != 2 || !g_file_get_contents(argv[1], &text, NULL, NULL)) {
        g_printerr("Usage: generate-coverage TIMING.json\n");
        return EXIT_FAILURE;
    }
    cJSON *profile = cJSON_Parse(text);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const isa_vector_results results = {0};
    survey self = {
        .call = {.results = &results, .complain = complain, .resolve = resolve, .issue_first = ignore},
        .constants = cJSON_GetObjectItem(profile, "timing"),
        .random = random,
        .registers = {.mask = {UINT64_MAX, UINT64_MAX}, .vector.va_set = UINT8_MAX, .architecture = &isa_arch_2201}};
    self.call.registers = &self.registers;
    printf("# Calls\n\n"
           "Every call of the C API, every intrinsic and every [C++ name](#c-names) of arch 2201. `./dev coverage`\n"
           "writes this page from the instruction table and the headers.\n\n"
           "- † marks a call that has a `_sync` twin. Types are those that pick an overload, from source to target.\n"
           "- The last column gives the origin of the rate that [times](timing.md) the call. For a copy to or from GM "
           "that is\n"
           "  the memory model, and for a call of the scalar unit the cost of issuing it.\n"
           "- [The vector unit](vector-unit.md) and [the cube unit](cube-unit.md) say what is unsupported or draws a "
           "warning.\n\n");
    print_table(&self, false);
    printf(
        "\n## Intrinsics\n\n"
        "The vendor's compiler knows these without a header, and so does aicsim. They run the same instructions as "
        "the\ncalls above. They cut each argument to its declared type, where a call of the C API reports a value "
        "that does not fit.\nA kernel may still have a function or a variable of its own with one of these names.\n\n");
    print_table(&self, true);
    cJSON_Delete(profile);
    g_autofree char *generated_folder = g_path_get_dirname(argv[0]);
    return print_cpp_coverage(generated_folder) && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
