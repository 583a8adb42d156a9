// The bundled operators' tolerances fail a kernel that drops part of its work, and pass a right one. What such a kernel
// would give is made by the right kernel, from inputs in which that part has no effect.
#include "aicsim/platform.h"
#include "sim/report/result.h"
#include "tests/workloads/runs.h"

#include <criterion/criterion.h>
#include <math.h>

typedef struct {
    aicsim_case *definition;
    aicsim_platform *platform;
    case_plan *plan;
    plan_expected *expected;
    char *folder, *what;
    int output;
} subject;

static int position_of(const subject *s, const char *name)
{
    int tensor = 0;
    while (!g_str_equal(s->plan->tensors[tensor].name, name)) {
        tensor++;
    }
    return tensor;
}

static void give_values(const subject *s, aicsim_case *definition, const plan_tensor *tensor, const double *values)
{
    g_autofree void *elements = g_malloc(tensor->size_bytes);
    g_autofree char *name = g_strdup_printf("%s%s.bin", tensor->name, definition == s->definition ? "" : "-mutant");
    g_autofree char *path = g_build_filename(s->folder, name, NULL);
    aicsim_from_doubles(tensor->dtype, values, tensor->element_count, elements);
    write_bytes(s->folder, name, elements, tensor->size_bytes);
    aicsim_case_set_input(definition, tensor->name, path);
}

static void give_normal_files(const subject *s, GRand *random)
{
    for (const plan_tensor *tensor = s->plan->tensors; tensor < s->plan->tensors + s->plan->tensor_count; tensor++) {
        if (!tensor->has_contents || tensor->is_output || !aicsim_dtype_is_float(tensor->dtype)) {
            continue;
        }
        g_autofree double *values = g_new(double, tensor->element_count);
        for (uint64_t i = 0; i < tensor->element_count; i++) {
            values[i] = sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
        }
        give_values(s, s->definition, tensor, values);
    }
}

// With no generator, the operator makes its own inputs.
static subject *subject_create(const char *name, const char *settings, GRand *random)
{
    char *error = NULL;
    g_auto(GStrv) words = g_strsplit(settings, " ", -1);
    subject *s = g_new0(subject, 1);
    s->definition = open_case(name, (const char *const *)words, &error);
    s->platform = aicsim_platform_open(NULL, NULL);
    s->folder = scratch_folder();
    s->what = g_strdup_printf("%s %s%s", name, settings, random ? " on files" : "");
    s->plan = plan_create(s->definition, s->platform, &error);
    cr_assert_not_null(s->plan, "%s", error);
    if (random) {
        give_normal_files(s, random);
        plan_destroy(s->plan);
        s->plan = plan_create(s->definition, s->platform, NULL);
    }
    s->expected = g_new0(plan_expected, s->plan->tensor_count);
    cr_assert(plan_expect(s->plan, NULL, s->expected, &error), "%s", error);
    while (!s->plan->tensors[s->output].is_output) {
        s->output++;
    }
    return s;
}

static void subject_destroy(subject *s)
{
    plan_expected_clear(&s->expected[s->output]);
    g_free(s->expected);
    plan_destroy(s->plan);
    aicsim_platform_destroy(s->platform);
    aicsim_case_destroy(s->definition);
    g_free(s->folder);
    g_free(s->what);
    g_free(s);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(subject, subject_destroy)

static char *output_of(const subject *s, const aicsim_case *definition)
{
    aicsim_options *options = aicsim_options_create();
    aicsim_options_set_flags(options, AICSIM_NO_CHECK | AICSIM_NO_VERIFY);
    g_autoptr(aicsim_result) result = aicsim_run(definition, s->platform, options);
    aicsim_options_destroy(options);
    cr_assert_eq(aicsim_result_status(result), AICSIM_OK, "%s", s->what);
    size_t size_bytes = 0;
    const void *elements = aicsim_result_output(result, s->plan->tensors[s->output].name, &size_bytes);
    return g_memdup2(elements, size_bytes);
}

static bool passes(const subject *s, const void *elements)
{
    output_result output = {.tensor = &s->plan->tensors[s->output], .data = elements};
    output_compare(&output, &s->expected[s->output], NULL, 0);
    cr_assert(output.checked);
    return output.passed;
}

static double *values_of(const subject *s, const char *input)
{
    const plan_tensor *tensor = &s->plan->tensors[position_of(s, input)];
    g_autofree void *elements = g_malloc(tensor->size_bytes);
    double *values = g_new(double, tensor->element_count);
    cr_assert(plan_fill_tensor(s->plan, position_of(s, input), elements, NULL));
    aicsim_to_doubles(tensor->dtype, elements, tensor->element_count, values);
    return values;
}

static char *output_with(const subject *s, const char *input, const double *values)
{
    aicsim_case *mutant = aicsim_case_copy(s->definition);
    give_values(s, mutant, &s->plan->tensors[position_of(s, input)], values);
    char *elements = output_of(s, mutant);
    aicsim_case_destroy(mutant);
    return elements;
}

static size_t row_bytes(const plan_tensor *tensor)
{
    return tensor->shape[tensor->rank - 1] * aicsim_dtype_bytes(tensor->dtype);
}

static void assert_lost_stores_fail(const subject *s, const char *right)
{
    const plan_tensor *output = &s->plan->tensors[s->output];
    const size_t lost_bytes[] = {32, row_bytes(output), output->size_bytes};
    for (size_t i = 0; i < G_N_ELEMENTS(lost_bytes); i++) {
        g_autofree char *mutant = g_memdup2(right, output->size_bytes);
        memset(mutant + output->size_bytes - lost_bytes[i], 0, lost_bytes[i]);
        cr_expect_not(passes(s, mutant), "%s passes without its last %zu bytes", s->what, lost_bytes[i]);
    }
}

// The last `count` terms of each sum are dropped: those of each row of `input`, or else the keys of each entry.
typedef struct {
    const char *name, *settings, *input;
    int count;
    double neutral; // the value of a term that adds nothing
} mutation;

static void assert_short_sums_fail(const subject *s, const mutation *m, const char *right)
{
    const plan_tensor *input = &s->plan->tensors[position_of(s, m->input)], *output = &s->plan->tensors[s->output];
    g_autofree double *values = values_of(s, m->input);
    uint64_t columns = input->shape[input->rank - 1];
    for (uint64_t i = 0; i < input->element_count; i++) {
        if (g_str_equal(m->input, "seq_lens")) {
            values[i] -= m->count;
        } else if (i % columns >= columns - m->count) {
            values[i] = m->neutral;
        }
    }
    g_autofree char *mutant = output_with(s, m->input, values);
    // Along rows, only the sum lacks those columns. Their own results are still stored.
    size_t kept_bytes = g_str_equal(m->input, "x") ? m->count * aicsim_dtype_bytes(output->dtype) : 0;
    for (size_t end = row_bytes(output); end <= output->size_bytes; end += row_bytes(output)) {
        memcpy(mutant + end - kept_bytes, right + end - kept_bytes, kept_bytes);
    }
    cr_expect_not(passes(s, mutant), "%s passes without its last %d terms", s->what, m->count);
}

Test(tolerances, fail_a_kernel_that_drops_work)
{
    static const mutation mutations[] = {
        {"starter", "n=5000", NULL, 0, 0},
        {"elementwise", "elements=5000", NULL, 0, 0},
        {"concat", "shapes=[[30,50],[30,7]]", NULL, 0, 0},
        {"softmax", "rows=40 columns=4096", "x", 1, -1e4},
        {"rms_norm", "rows=40 columns=4096", "x", 16, 0},
        {"matmul", "m=33 n=47 k=4096", "a", 1, 0},
        {"matmul", "m=33 n=47 k=16384 dtype=bf16", "a", 1, 0},
        {"matmul", "m=33 n=47 k=4096 dtype=fp32 hf32=true", "a", 1, 0},
        {"matmul", "m=33 n=47 k=4096 split_k=4", "a", 1, 0},
        {"matmul", "m=33 n=47 k=500 dtype=int8 out_dtype=int8 scale=per_channel", "a", 1, 0},
        {"matmul", "m=33 n=47 k=500 chain_side=right chain_p=40", "a", 1, 0},
        {"matmul_gelu", "m=48 n=64 k=2048", "a", 1, 0},
        {"paged_attention", "heads=16 lengths=[4096]", "seq_lens", 1, 0},
        {"paged_attention", "heads=4 lengths=[2,130]", "seq_lens", 1, 0},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(mutations); i++) {
        const mutation *m = &mutations[i / 2];
        g_autoptr(subject) s = subject_create(m->name, m->settings, i % 2 ? random : NULL);
        g_autofree char *right = output_of(s, s->definition);
        cr_expect(passes(s, right), "%s", s->what);
        assert_lost_stores_fail(s, right);
        if (m->input) {
            assert_short_sums_fail(s, m, right);
        }
    }
}

// Each # in the settings becomes a size of its own.
static char *with_random_sizes(const char *settings, GRand *random)
{
    GString *text = g_string_new(settings);
    while (strchr(text->str, '#')) {
        g_autofree char *size = g_strdup_printf("%.0f", exp(g_rand_double_range(random, 0, log(400))));
        g_string_replace(text, "#", size, 1);
    }
    return g_string_free(text, false);
}

Test(tolerances, pass_a_right_kernel_on_random_shapes)
{
    static const char *const families[][2] = {
        {"elementwise", "elements=# op=mul"},
        {"softmax", "rows=# columns=#"},
        {"rms_norm", "rows=# columns=#"},
        {"matmul", "m=# n=# k=#0 out_dtype=fp32 bias_dtype=fp32"},
        {"matmul", "m=# n=# k=# dtype=fp32 hf32=true trans_a=true trans_b=true"},
        {"matmul", "m=# n=# k=#0 dtype=bf16 split_k=3"},
        {"matmul", "m=# n=# k=# chain_side=left chain_p=#"},
        {"matmul_gelu", "m=# n=# k=#"},
        {"paged_attention", "heads=8 lengths=[#,#,#]"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    const char *factor = g_getenv("AICSIM_TRIALS");
    size_t rounds = 4 * (factor ? g_ascii_strtoull(factor, NULL, 10) : 1);
    for (size_t i = 0; i < rounds * G_N_ELEMENTS(families); i++) {
        g_autofree char *settings = with_random_sizes(families[i / rounds][1], random);
        g_autoptr(subject) s = subject_create(families[i / rounds][0], settings, i % 2 ? random : NULL);
        g_autofree char *right = output_of(s, s->definition);
        cr_expect(passes(s, right), "%s", s->what);
    }
}

// The outliers are in the first row and column, and the fault in the last element.
Test(tolerances, an_outlier_in_the_inputs_widens_only_what_it_reaches)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    const char *const cases[][4] = {{"matmul", "m=40 n=40 k=2048 out_dtype=fp32", "a", "b"},
                                    {"matmul", "m=40 n=40 k=64 dtype=fp32 hf32=true", "a", "b"},
                                    {"paged_attention", "heads=4 lengths=[128]", "v", "v"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(subject) s = subject_create(cases[i][0], cases[i][1], random);
        for (int input = 2; input < 4; input++) {
            g_autofree double *values = values_of(s, cases[i][input]);
            values[0] = 30000;
            give_values(s, s->definition, &s->plan->tensors[position_of(s, cases[i][input])], values);
        }
        plan_expected_clear(&s->expected[s->output]);
        cr_assert(plan_expect(s->plan, NULL, s->expected, NULL));
        g_autofree float *elements = (float *)output_of(s, s->definition);
        cr_expect(passes(s, elements), "%s", s->what);
        elements[s->plan->tensors[s->output].element_count - 1] += 0.1F;
        cr_expect_not(passes(s, elements), "%s", s->what);
    }
}
