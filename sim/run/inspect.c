#include "sim/run/inspect.h"

#include "sim/base/error.h"
#include "sim/compile/watched_integers.h"
#include "sim/run/resources.h"
#include "sim/run/stage.h"
#include "sim/trace/chain.h"
#include "sim/trace/dump.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    int tensor;
    uint64_t index;
} tensor_element;

// One index for each axis, or a single one into all the elements.
static bool parse_index(const plan_tensor *tensor, const char *text, uint64_t *index, char **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    int count = (int)g_strv_length(parts);
    if (count != tensor->rank && count != 1) {
        return fail(error, "--explain: %s has %d %s, not %d", tensor->name, tensor->rank,
                    tensor->rank == 1 ? "axis" : "axes", count);
    }
    *index = 0;
    for (int axis = 0; axis < count; axis++) {
        uint64_t length = count == 1 ? tensor->element_count : (uint64_t)tensor->shape[axis];
        guint64 position = 0;
        if (!g_ascii_string_to_unsigned(g_strstrip(parts[axis]), 10, 0, G_MAXUINT64, &position, NULL) ||
            position >= length) {
            return fail(error, "--explain: an index of %s must be a whole number below %" PRIu64 ", not \"%s\"",
                        tensor->name, length, parts[axis]);
        }
        *index = *index * length + position;
    }
    return true;
}

static bool parse_element(const case_plan *plan, const char *text, tensor_element *chosen, char **error)
{
    const char *bracket = strrchr(text, '[');
    if (!bracket || !g_str_has_suffix(text, "]")) {
        return fail(error, "--explain takes an element, such as 'y[3,17]', not \"%s\"", text);
    }
    g_autofree char *name = g_strndup(text, bracket - text), *indices = g_strndup(bracket + 1, strlen(bracket) - 2);
    for (chosen->tensor = 0; chosen->tensor < plan->tensor_count; chosen->tensor++) {
        if (g_str_equal(plan->tensors[chosen->tensor].name, name)) {
            return parse_index(&plan->tensors[chosen->tensor], indices, &chosen->index, error);
        }
    }
    return fail(error, "--explain: the case has no tensor \"%s\"", name);
}

bool inspect_check_options(const case_plan *plan, const aicsim_options *options, char **error)
{
    if ((*options->explain || *options->dump) && options->flags & AICSIM_TIMING_ONLY) {
        return fail(error, "--timing-only computes no values, so it cannot go with %s",
                    *options->explain ? "--explain" : "--dump");
    }
    if (*options->dump) {
        line_dump *dump = dump_create(options->dump, error);
        if (!dump) {
            return false;
        }
        dump_destroy(dump);
    }
    return !*options->explain || parse_element(plan, options->explain, &(tensor_element){0}, error);
}

static aicsim_result *launch_quietly(const inspection *again, const kernel_source *source, unsigned flags,
                                     const effect_tap *tap)
{
    unsigned kept_flags = again->options->flags & (AICSIM_NO_AUTO_SYNC | AICSIM_AUTO_SYNC | AICSIM_WARM_L2);
    return again->launch(again->context, source,
                         &(aicsim_options){.flags = kept_flags | flags | AICSIM_NO_CHECK,
                                           .threads = again->options->threads,
                                           .timeout_s = again->options->timeout_s,
                                           .effects = tap});
}

// True if it ended as the first launch did, so that the numbers of its sites and regions are those of the first.
static bool repeat(const inspection *again, const aicsim_result *first, unsigned flags, const effect_tap *tap)
{
    aicsim_result *second = launch_quietly(again, &again->plan->kernel, flags, tap);
    bool is_same = second && second->finished == first->finished && second->instructions == first->instructions &&
                   second->regions.count == first->regions.count &&
                   sites_count(second->sites) == sites_count(first->sites);
    aicsim_result_destroy(second);
    return is_same;
}

// --- The chain ---

// The worst element of the first wrong output, or else a NaN or an infinity that nothing was compared with.
static bool choose_element(const inspection *again, const aicsim_result *result, tensor_element *chosen,
                           const wrong_element **wrong)
{
    for (int i = 0; i < result->output_count; i++) {
        const output_result *output = &result->outputs[i];
        if (output->checked && !output->passed && output->worst_count > 0) {
            *wrong = output->worst;
            *chosen = (tensor_element){(int)(output->tensor - again->plan->tensors), output->worst[0].index};
            return true;
        }
    }
    for (int i = 0; i < result->output_count; i++) {
        const output_result *output = &result->outputs[i];
        chosen->tensor = (int)(output->tensor - again->plan->tensors);
        if (output->checked || !output->data) {
            continue;
        }
        not_finite_values found = output_find_not_finite(output);
        if (found.has_any) {
            chosen->index = found.first;
            return true;
        }
    }
    return false;
}

static journal *list_instructions(const inspection *again, const aicsim_result *result, const finding_location *writer,
                                  unsigned flags)
{
    g_autoptr(journal) log = journal_create(result, writer);
    return repeat(again, result, flags, &(effect_tap){journal_list, log}) ? g_steal_pointer(&log) : NULL;
}

static value_chain *trace_element(const inspection *again, const aicsim_result *result, tensor_element chosen)
{
    aicsim_dtype dtype = again->plan->tensors[chosen.tensor].dtype;
    uint64_t offset_bytes = chosen.index * aicsim_dtype_bytes(dtype);
    element target = {.memory = ISA_GM,
                      .region = chosen.tensor,
                      .address = result->regions.items[chosen.tensor].address + offset_bytes,
                      .dtype = dtype};
    gm_allocation *tensor = gm_at(result->resources->memory, chosen.tensor);
    gm_fill_range(tensor, offset_bytes, offset_bytes + 1);
    aicsim_to_doubles(dtype, tensor->data + offset_bytes, 1, &target.value);
    finding_location found;
    bool has_writer = launch_last_writer(result, chosen.tensor, offset_bytes, &found);
    const finding_location *writer = has_writer ? &found : NULL;
    g_autoptr(journal) log = list_instructions(again, result, writer, AICSIM_TIMING_ONLY);
    if (!log) {
        log = list_instructions(again, result, writer, 0);
    }
    if (!log || (journal_choose(log, &target) && !repeat(again, result, 0, &(effect_tap){journal_keep_bytes, log}))) {
        return NULL;
    }
    value_chain *chain = chain_follow(log, &target);
    chain->plan = again->plan;
    return chain;
}

static void add_chain(const inspection *again, aicsim_result *result, tensor_element chosen)
{
    result->chain = trace_element(again, result, chosen);
    if (!result->chain) {
        result->untraced_reason = "there is no trace, since a second launch did not end as the first";
    }
}

static void explain_asked_element(const inspection *again, aicsim_result *result)
{
    tensor_element chosen = {0};
    if (!result->finished) {
        result->untraced_reason = "the launch did not finish, so there is no element to explain";
    } else if (parse_element(again->plan, again->options->explain, &chosen, NULL)) {
        add_chain(again, result, chosen);
    }
}

static void explain_worst_element(const inspection *again, aicsim_result *result)
{
    tensor_element chosen = {0};
    const wrong_element *wrong = NULL;
    if (choose_element(again, result, &chosen, &wrong)) {
        add_chain(again, result, chosen);
    }
    if (result->chain && wrong) {
        result->chain->is_wrong = true;
        result->chain->expected = (double)wrong->want;
    }
}

// --- The dump ---

static bool add_dump(const inspection *again, aicsim_result *result, char **error)
{
    line_dump *dump = result->dump = dump_create(again->options->dump, NULL);
    dump->result = result;
    dump->plan = again->plan;
    if (!repeat(again, result, 0, &(effect_tap){dump_see, dump}) && result->finished) {
        return fail(error, "--dump: a second launch did not end as the first; it may have run out of time or memory");
    }
    return dump->seen > 0 || !result->finished ||
           fail(error, "--dump: no copy, vector or cube instruction ran at %s", again->options->dump);
}

// --- Integers ---

static bool has_finding(const aicsim_result *result, finding_kind kind)
{
    for (int i = 0; i < findings_count(result->findings); i++) {
        if (findings_at(result->findings, i)->kind == kind) {
            return true;
        }
    }
    return false;
}

static bool may_come_from_an_integer(const aicsim_result *result)
{
    for (int i = 0; i < result->output_count; i++) {
        if (result->outputs[i].checked && !result->outputs[i].passed) {
            return true;
        }
    }
    return has_finding(result, FINDING_BOUNDS) || has_finding(result, FINDING_RANGE) ||
           has_finding(result, FINDING_UNINITIALIZED) || has_finding(result, FINDING_NAN);
}

// The watching has a build of its own, so it changes neither the count of scalar work nor the speed of other runs.
static aicsim_result *launch_watched(const inspection *again)
{
    kernel_source source = again->plan->kernel;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *define = source.defines; define && *define; define++) {
        g_strv_builder_add(builder, *define);
    }
    g_strv_builder_add(builder, WATCH_INTEGERS_MACRO "=1");
    g_auto(GStrv) defines = g_strv_builder_end(builder);
    source.defines = (const char *const *)defines;
    aicsim_result *watched = launch_quietly(again, &source, AICSIM_TIMING_ONLY, NULL);
    return watched ? watched : launch_quietly(again, &source, 0, NULL);
}

static void add_cut_integers(const inspection *again, aicsim_result *result)
{
    aicsim_result *watched = result->resources->watched = launch_watched(again);
    for (int i = 0; watched && i < findings_count(watched->findings); i++) {
        finding found = *findings_at(watched->findings, i);
        if (g_strcmp0(found.rule, WATCH_INTEGERS_RULE) == 0) {
            finding_location where = *found.locations;
            where.site = launch_adopt_site(result, found.locations);
            where.what = "computes it";
            found.locations = &where;
            findings_add(result->findings, &found);
        }
    }
}

bool inspect_result(const inspection *again, aicsim_result *result, char **error)
{
    const aicsim_options *options = again->options;
    if (*options->dump && !add_dump(again, result, error)) {
        return false;
    }
    // What nobody asked for must not cost a run its verdict, and cannot repeat a launch that a test has altered.
    bool has_time = options->timeout_s == 0 || seconds_since(again->start_us) < options->timeout_s / 4;
    bool may_volunteer = has_time && !options->mutator && !has_finding(result, FINDING_TIMEOUT);
    if (*options->explain) {
        explain_asked_element(again, result);
    } else if (may_volunteer && !(options->flags & (AICSIM_NO_VERIFY | AICSIM_TIMING_ONLY))) {
        explain_worst_element(again, result);
    }
    if (options->watches_integers && may_volunteer && may_come_from_an_integer(result)) {
        add_cut_integers(again, result);
    }
    return true;
}
