#include "sim/compile/kinds.h"

#include "isa/table.h"
#include "sim/base/json.h"

#include <glib.h>

static const isa_form *form_of(const cJSON *code)
{
    size_t number = isa_call_code_split((uint32_t)code->valuedouble).form_number;
    return number < isa_form_count() ? isa_form_at(number) : NULL;
}

static bool is_cross_core_flag(const isa_form *form)
{
    return g_str_equal(form->mnemonic, "SET_CROSS_CORE") || g_str_equal(form->mnemonic, "WAIT_FLAG_DEV");
}

static bool is_status_read(const isa_form *form)
{
    return g_str_has_suffix(form->name, "get_status");
}

static bool is_sub_block_id(const isa_form *form)
{
    return g_str_equal(form->name, "get_subblockid");
}

static bool is_sub_block_count(const isa_form *form)
{
    return g_str_equal(form->name, "get_subblockdim");
}

// A bit for each wanted form that the build reaches. Forms of one family lie close together, so they get different
// bits.
static unsigned forms_reached(const cJSON *built, bool (*is_wanted)(const isa_form *))
{
    static const char *const lists[] = {"calls", "tensor_calls"};
    unsigned forms = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const cJSON *code = json_first(json_member(built, lists[i])); code; code = code->next) {
            const isa_form *form = form_of(code);
            if (form && is_wanted(form)) {
                forms |= 1U << isa_call_code_split((uint32_t)code->valuedouble).form_number % 32;
            }
        }
    }
    return forms;
}

// Two builds that play different parts with cross-core flags need each other, even if one of them only copies.
static unsigned note_cross_core_flags(cJSON *entry, const cJSON *built)
{
    unsigned own = forms_reached(built, is_cross_core_flag);
    if (own == 0) {
        return 0;
    }
    const cJSON *other = json_member(entry, "cross_core_forms");
    bool parts_differ = other && (unsigned)other->valuedouble != own;
    json_set(entry, "cross_core_forms", cJSON_CreateNumber(own));
    return parts_differ ? ISA_ANY_CORE : 0;
}

// A call of the tensor API holds copies for both kinds of core, of which a tensor's position picks one as it runs.
static unsigned kinds_of_calls(const cJSON *codes, bool only_compute)
{
    unsigned kinds = 0;
    for (const cJSON *code = json_first(codes); code; code = code->next) {
        const isa_form *form = form_of(code);
        if (!form || form->cores == ISA_ANY_CORE || form->idle_on_other_core) {
            continue;
        }
        if (!only_compute || form->pipe == ISA_PIPE_V || form->pipe == ISA_PIPE_M) {
            kinds |= form->cores;
        }
    }
    return kinds;
}

static unsigned kinds_reached(const isa_architecture *architecture, const cJSON *built)
{
    unsigned kinds =
        kinds_of_calls(json_member(built, "calls"), false) | kinds_of_calls(json_member(built, "tensor_calls"), true);
    for (const cJSON *memory = json_first(json_member(built, "memories")); memory; memory = memory->next) {
        kinds |= architecture->memories[memory->valueint].cores;
    }
    if (json_member(built, "needs_vector")) {
        kinds |= ISA_AIV;
    }
    if (json_member(built, "needs_cube")) {
        kinds |= ISA_AIC;
    }
    return kinds;
}

// The vendor's compiler can be told to make every entry mixed. Vector code that counts on it leaves the cube core's
// build empty, and asks which vector core of the block it is on, but not how many there are.
static unsigned note_shared_block(cJSON *entry, const cJSON *built, unsigned kinds)
{
    if (kinds == 0) {
        json_set(entry, "has_empty_build", cJSON_CreateTrue());
    }
    if (kinds == ISA_AIV && forms_reached(built, is_sub_block_id) && !forms_reached(built, is_sub_block_count)) {
        json_set(entry, "shares_block", cJSON_CreateTrue());
    }
    return json_member(entry, "has_empty_build") && json_member(entry, "shares_block") ? ISA_ANY_CORE : 0;
}

void kinds_merge(const isa_architecture *architecture, cJSON *entries, const cJSON *built)
{
    for (const cJSON *next = json_first(built); next; next = next->next) {
        const char *symbol = json_text_in(next, "symbol");
        cJSON *entry = json_member(entries, symbol);
        if (!entry) {
            entry = cJSON_Duplicate(next, true);
            cJSON_DeleteItemFromObject(entry, "calls");
            cJSON_DeleteItemFromObject(entry, "tensor_calls");
            cJSON_DeleteItemFromObject(entry, "memories");
            cJSON_AddNumberToObject(entry, "reached", 0);
            cJSON_AddItemToObject(entries, symbol, entry);
        }
        unsigned own = kinds_reached(architecture, next);
        unsigned reached = own | note_cross_core_flags(entry, next) | note_shared_block(entry, next, own);
        json_set(entry, "reached", cJSON_CreateNumber((unsigned)json_number_in(entry, "reached") | reached));
        if (forms_reached(next, is_status_read)) {
            json_set(entry, "reads_status", cJSON_CreateTrue());
        }
    }
}

static bool is_stated(const cJSON *entry)
{
    return json_member(entry, "mixed") != NULL;
}

static unsigned kinds_of(const cJSON *entry)
{
    if (is_stated(entry)) {
        return (json_number_in(entry, "cube_ratio") > 0 ? ISA_AIC : 0) |
               (json_number_in(entry, "vector_ratio") > 0 ? ISA_AIV : 0);
    }
    unsigned reached = (unsigned)json_number_in(entry, "reached");
    return reached ? reached : ISA_AIV;
}

bool kinds_are_all_stated(const cJSON *entries)
{
    for (const cJSON *entry = json_first(entries); entry; entry = entry->next) {
        if (!is_stated(entry)) {
            return false;
        }
    }
    return json_first(entries) != NULL;
}

bool kinds_include(const cJSON *entries, isa_core_kind kind)
{
    for (const cJSON *entry = json_first(entries); entry; entry = entry->next) {
        if (kinds_of(entry) & kind) {
            return true;
        }
    }
    return false;
}

bool kinds_work_alone(const cJSON *entries, isa_core_kind kind)
{
    for (const cJSON *entry = json_first(entries); entry; entry = entry->next) {
        bool does_nothing = !is_stated(entry) && json_number_in(entry, "reached") == 0;
        if (kinds_of(entry) != kind || does_nothing || json_member(entry, "cross_core_forms")) {
            return false;
        }
    }
    return json_first(entries) != NULL;
}

void kinds_settle(const isa_architecture *architecture, cJSON *entries)
{
    for (cJSON *entry = json_first(entries); entry; entry = entry->next) {
        if (is_stated(entry)) {
            continue;
        }
        unsigned kinds = kinds_of(entry);
        int vector_ratio = kinds & ISA_AIV ? 1 : 0;
        if (kinds == ISA_ANY_CORE) {
            vector_ratio = architecture->vector_cores_per_cube_core;
        }
        cJSON_AddNumberToObject(entry, "cube_ratio", kinds & ISA_AIC ? 1 : 0);
        cJSON_AddNumberToObject(entry, "vector_ratio", vector_ratio);
        cJSON_AddBoolToObject(entry, "mixed", kinds == ISA_ANY_CORE);
    }
}
