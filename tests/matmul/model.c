#include "tests/matmul/model.h"

#include "aicsim/tiling.h"
#include "tests/matmul/stream.h"

#include <criterion/criterion.h>
#include <math.h>

enum { UNTOUCHED = 77 };

// A logical matrix, and the way its tensor is stored.
typedef struct {
    int rows, columns;
    aicsim_dtype dtype;
    bool transposed;
    const char *format;
    double *values;
} matrix;

typedef struct {
    GHashTable *settings;
    aicsim_case *definition;
    char *folder;
    GPtrArray *garbage;
    GRand *random;
} trial;

static const char *text_of(const trial *t, const char *key, const char *otherwise)
{
    const char *text = g_hash_table_lookup(t->settings, key);
    return text ? text : otherwise;
}

static bool is_set_to(const trial *t, const char *key, const char *value)
{
    return g_str_equal(text_of(t, key, ""), value);
}

static int int_of(const trial *t, const char *key)
{
    return (int)g_ascii_strtoll(text_of(t, key, "0"), NULL, 10);
}

static aicsim_dtype dtype_of(const trial *t, const char *key)
{
    aicsim_dtype dtype = AICSIM_FP32;
    cr_assert(aicsim_dtype_from_name(text_of(t, key, ""), &dtype), "no %s", key);
    return dtype;
}

static void *zeroed(trial *t, size_t count, size_t element_bytes)
{
    void *memory = g_malloc0_n(count, element_bytes);
    g_ptr_array_add(t->garbage, memory);
    return memory;
}

static int padded_width(const matrix *x, int *strip)
{
    int width = x->transposed ? x->rows : x->columns, in_32_bytes = 32 / (int)aicsim_dtype_bytes(x->dtype);
    bool is_nz = g_str_equal(x->format, "NZ");
    int padded_unit = is_nz && x->dtype == AICSIM_INT32 ? 16 : in_32_bytes;
    int unit = g_str_equal(x->format, "ND") ? 1 : padded_unit;
    width = (width + unit - 1) / unit * unit;
    *strip = is_nz ? unit : width;
    return width;
}

static size_t stored_count(const matrix *x)
{
    int strip = 0;
    return (size_t)padded_width(x, &strip) * (x->transposed ? x->columns : x->rows);
}

static size_t place_of(const matrix *x, int row, int column)
{
    int strip = 0, r = x->transposed ? column : row, c = x->transposed ? row : column;
    padded_width(x, &strip);
    return (size_t)(c / strip) * (x->transposed ? x->columns : x->rows) * strip + (size_t)r * strip + c % strip;
}

static void give_file(trial *t, const char *tensor, const void *elements, size_t size_bytes)
{
    g_autofree char *path = g_strdup_printf("%s/%s.bin", t->folder, tensor);
    cr_assert(g_file_set_contents_full(path, elements, (gssize)size_bytes, G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    aicsim_case_set_input(t->definition, tensor, path);
}

static void give_values(trial *t, const char *tensor, aicsim_dtype dtype, const double *values, size_t count)
{
    void *elements = zeroed(t, count, aicsim_dtype_bytes(dtype));
    aicsim_from_doubles(dtype, values, count, elements);
    give_file(t, tensor, elements, count * aicsim_dtype_bytes(dtype));
}

static matrix give_random(trial *t, const char *tensor, matrix x, int peak)
{
    double *stored = zeroed(t, stored_count(&x), sizeof *stored);
    x.values = zeroed(t, (size_t)x.rows * x.columns, sizeof *x.values);
    for (int i = 0; i < x.rows * x.columns; i++) {
        x.values[i] = stored[place_of(&x, i / x.columns, i % x.columns)] = g_rand_int_range(t->random, -peak, peak + 1);
    }
    give_values(t, tensor, x.dtype, stored, stored_count(&x));
    return x;
}

// Multiples of 1/8. Each word also has bits below the top 19 of its float, which must not count.
static double *give_scales(trial *t, int n)
{
    double *scales = zeroed(t, n, sizeof *scales);
    uint64_t *words = zeroed(t, n, sizeof *words);
    for (int j = 0; j < n; j++) {
        union {
            float value;
            uint32_t bits;
        } scale = {(float)g_rand_int_range(t->random, 1, 24) / (g_rand_boolean(t->random) ? 8.0F : -8.0F)};
        scales[j] = scale.value;
        words[j] = scale.bits | (uint32_t)g_rand_int_range(t->random, 0, 1 << 13);
    }
    give_file(t, "scale", words, n * sizeof *words);
    return scales;
}

static matrix multiply(trial *t, const matrix *a, const matrix *b, aicsim_dtype dtype)
{
    matrix c = {a->rows, b->columns, dtype, false, text_of(t, "c_format", "ND"), NULL};
    c.values = zeroed(t, (size_t)c.rows * c.columns, sizeof *c.values);
    for (int i = 0; i < c.rows; i++) {
        for (int l = 0; l < a->columns; l++) {
            double factor = a->values[i * a->columns + l];
            for (int j = 0; factor != 0 && j < c.columns; j++) {
                c.values[i * c.columns + j] += factor * b->values[l * c.columns + j];
            }
        }
    }
    return c;
}

static matrix first_product(trial *t)
{
    int m = int_of(t, "m"), n = int_of(t, "n"), k = int_of(t, "k");
    aicsim_dtype dtype = dtype_of(t, "dtype");
    matrix a = {m, k, dtype, is_set_to(t, "trans_a", "true"), text_of(t, "a_format", "ND"), NULL};
    matrix b = {k, n, dtype, is_set_to(t, "trans_b", "true"), text_of(t, "b_format", "ND"), NULL};
    a = give_random(t, "a", a, 2);
    b = give_random(t, "b", b, 2);
    matrix c = multiply(t, &a, &b, dtype_of(t, "out_dtype"));
    const double *bias = NULL, *scales = is_set_to(t, "scale", "per_channel") ? give_scales(t, n) : NULL;
    if (text_of(t, "bias_dtype", NULL)) {
        bias = give_random(t, "bias", (matrix){1, n, dtype_of(t, "bias_dtype"), false, "ND", NULL}, 9).values;
    }
    for (int i = 0; i < m * n; i++) {
        double sum = c.values[i] + (bias ? bias[i % n] : 0);
        double scale = scales ? scales[i % n] : g_ascii_strtod(text_of(t, "scale_value", "1"), NULL);
        c.values[i] = aicsim_round_to(c.dtype, (is_set_to(t, "relu", "true") ? fmax(sum, 0) : sum) * scale);
    }
    return c;
}

static matrix second_product(trial *t, matrix first)
{
    if (is_set_to(t, "chain_t_trans", "true")) {
        matrix turned = {first.columns, first.rows, first.dtype, false, "ND", NULL};
        turned.values = zeroed(t, (size_t)first.rows * first.columns, sizeof *turned.values);
        for (int i = 0; i < first.rows * first.columns; i++) {
            turned.values[i % first.columns * first.rows + i / first.columns] = first.values[i];
        }
        first = turned;
    }
    bool left = is_set_to(t, "chain_side", "left");
    int p = int_of(t, "chain_p");
    matrix x = {
        left ? p : first.columns, left ? first.rows : p, first.dtype, is_set_to(t, "chain_trans", "true"), "ND", NULL};
    x = give_random(t, "x", x, 1);
    return left ? multiply(t, &x, &first, first.dtype) : multiply(t, &first, &x, first.dtype);
}

static void compare(trial *t, const matrix *c, const aicsim_result *result, const cJSON *report)
{
    size_t size_bytes = 0;
    const void *elements = aicsim_result_output(result, "c", &size_bytes);
    cr_assert_eq(size_bytes, stored_count(c) * aicsim_dtype_bytes(c->dtype));
    double *got = zeroed(t, stored_count(c), sizeof *got);
    aicsim_to_doubles(c->dtype, elements, stored_count(c), got);

    int base_m = (int)json_number_at(report, "params.base_m"), base_n = (int)json_number_at(report, "params.base_n");
    int strip = 0, width = padded_width(c, &strip);
    bool upper = is_set_to(t, "triangle", "upper"), lower = is_set_to(t, "triangle", "lower");
    for (int i = 0; i < c->rows; i++) {
        for (int j = 0; j < width; j++) {
            int block_row = i / base_m, block_column = MIN(j, c->columns - 1) / base_n;
            bool skipped = (upper && block_row > block_column) || (lower && block_row < block_column);
            double padding = g_str_equal(c->format, "NZ") ? 0 : UNTOUCHED;
            double want = skipped          ? UNTOUCHED
                          : j < c->columns ? aicsim_round_to(c->dtype, c->values[i * c->columns + j])
                                           : padding;
            if (got[place_of(c, i, j)] != want) {
                cr_assert_fail("c[%d][%d] is %g, not %g, with %s", i, j, got[place_of(c, i, j)], want,
                               cJSON_PrintUnformatted(json_at(report, "params")));
            }
        }
    }
}

cJSON *check_against_model(const char *settings, GRand *random)
{
    g_autoptr(GHashTable) table = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) garbage = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = scratch_folder(), *error = NULL;
    trial t = {table, aicsim_case_open("matmul", &error), folder, garbage, random};
    g_auto(GStrv) words = g_strsplit_set(settings, " =", -1);
    for (char **word = words; *word; word += 2) {
        g_hash_table_insert(table, word[0], word[1]);
        cr_assert(aicsim_case_set(t.definition, word[0], word[1], &error), "%s", error);
    }

    matrix c = first_product(&t);
    c = text_of(&t, "chain_side", NULL) ? second_product(&t, c) : c;
    double *before = zeroed(&t, stored_count(&c), sizeof *before);
    for (size_t i = 0; i < stored_count(&c); i++) {
        before[i] = UNTOUCHED;
    }
    give_values(&t, "c", c.dtype, before, stored_count(&c));

    aicsim_platform *platform = aicsim_platform_open(NULL, &error);
    g_autoptr(aicsim_result) result = aicsim_run(t.definition, platform, NULL);
    aicsim_platform_destroy(platform);
    aicsim_case_destroy(t.definition);
    cJSON *report = report_of(result);
    if (aicsim_result_status(result) != AICSIM_INVALID) {
        g_free(tiling_warnings(report));
        compare(&t, &c, result, report);
    }
    return report;
}
