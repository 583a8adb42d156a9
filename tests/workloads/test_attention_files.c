// paged_attention on a user's own tensors, against a model that shares nothing with its host step.
#include "tests/workloads/runs.h"

#include <criterion/criterion.h>
#include <math.h>

enum { BATCH = 3, HEADS = 4, BLOCK = 32, PAGES = 9, WIDTH = 6, LATENT = 512, ROPE = 64, BF16_NAN = 0x7FC0 };

typedef struct {
    bool is_nz;
    int32_t lengths[BATCH], table[BATCH][WIDTH];
    uint16_t q_nope[BATCH * HEADS][LATENT], q_rope[BATCH * HEADS][ROPE];
    uint16_t k_nope[PAGES * BLOCK * LATENT], k_rope[PAGES * BLOCK * ROPE], v[PAGES * BLOCK * LATENT];
    float out[BATCH * HEADS][LATENT];
} tensors;

typedef union {
    float value;
    uint32_t bits;
} float_bits;

static double value_of(uint16_t bf16)
{
    return (float_bits){.bits = (uint32_t)bf16 << 16}.value;
}

static uint16_t random_bf16(GRand *random, double peak)
{
    return (float_bits){.value = (float)g_rand_double_range(random, -peak, peak)}.bits >> 16;
}

static int place_of(const tensors *t, int entry, int key, int column, int columns)
{
    int page = t->table[entry][key / BLOCK], row = key % BLOCK;
    return page * BLOCK * columns +
           (t->is_nz ? column / 16 * BLOCK * 16 + row * 16 + column % 16 : row * columns + column);
}

static void fill_cache(tensors *t, GRand *random, uint16_t *cache, int columns)
{
    for (int i = 0; i < PAGES * BLOCK * columns; i++) {
        cache[i] = BF16_NAN;
    }
    for (int entry = 0; entry < BATCH; entry++) {
        for (int i = 0; i < t->lengths[entry] * columns; i++) {
            cache[place_of(t, entry, i / columns, i % columns, columns)] = random_bf16(random, 1);
        }
    }
}

static void attend(tensors *t, int row)
{
    int entry = row / HEADS;
    double sum = 0, out[LATENT] = {0};
    for (int key = 0; key < t->lengths[entry]; key++) {
        double score = 0;
        for (int i = 0; i < LATENT; i++) {
            score += value_of(t->q_nope[row][i]) * value_of(t->k_nope[place_of(t, entry, key, i, LATENT)]);
        }
        for (int i = 0; i < ROPE; i++) {
            score += value_of(t->q_rope[row][i]) * value_of(t->k_rope[place_of(t, entry, key, i, ROPE)]);
        }
        double weight = exp(score / 24);
        sum += weight;
        for (int i = 0; i < LATENT; i++) {
            out[i] += weight * value_of(t->v[place_of(t, entry, key, i, LATENT)]);
        }
    }
    for (int i = 0; i < LATENT; i++) {
        t->out[row][i] = (float)(out[i] / sum);
    }
}

// Two entries share a page, and one page is spare. The last head's scores would overflow exp in float.
static tensors *make_tensors(bool is_nz)
{
    tensors *t = g_new(tensors, 1);
    *t = (tensors){.is_nz = is_nz,
                   .lengths = {150, 1, 70},
                   .table = {{7, 0, 5, 2, 8, -1}, {3, -1, -1, -1, -1, -1}, {7, 6, 1, -1, 99, -1}}};
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    fill_cache(t, random, t->k_nope, LATENT);
    fill_cache(t, random, t->k_rope, ROPE);
    fill_cache(t, random, t->v, LATENT);
    const double peaks[HEADS] = {1, 4, 16, 200};
    for (int row = 0; row < BATCH * HEADS; row++) {
        for (int i = 0; i < LATENT; i++) {
            t->q_nope[row][i] = random_bf16(random, peaks[row % HEADS]);
            t->q_rope[row][i % ROPE] = random_bf16(random, peaks[row % HEADS]);
        }
        attend(t, row);
    }
    return t;
}

static void assert_run(const tensors *t, const char *setting, int status, const char *text)
{
    g_autofree char *folder = scratch_folder();
    write_bytes(folder, "qn.bin", t->q_nope, sizeof t->q_nope);
    write_bytes(folder, "qr.bin", t->q_rope, sizeof t->q_rope);
    write_bytes(folder, "kn.bin", t->k_nope, sizeof t->k_nope);
    write_bytes(folder, "kr.bin", t->k_rope, sizeof t->k_rope);
    write_bytes(folder, "v.bin", t->v, sizeof t->v);
    write_bytes(folder, "table.bin", t->table, sizeof t->table);
    write_bytes(folder, "lengths.bin", t->lengths, sizeof t->lengths);
    write_bytes(folder, "out.bin", t->out, sizeof t->out);
    g_autofree char *line = g_strdup_printf(
        "run paged_attention --set heads=4 --set block_size=32 --set lengths=[1,1,1] --set pages=9 --set table_width=6 "
        "--set cache_format=%s --set %s --input q_nope=qn.bin --input q_rope=qr.bin "
        "--input k_nope=kn.bin --input k_rope=kr.bin --input v=v.bin --input block_table=table.bin "
        "--input seq_lens=lengths.bin --expect out=out.bin --json",
        t->is_nz ? "NZ" : "ND", setting);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_autoptr(command_output) output = run_command(folder, (const char *const *)words);
    cr_assert_eq(output->status, status, "%s: %s%s", setting, output->out, output->err);
    assert_contains(output->out, text);
}

Test(attention_files, give_what_the_formula_gives)
{
    for (int is_nz = 0; is_nz < 2; is_nz++) {
        g_autofree tensors *t = make_tensors(is_nz);
        assert_run(t, "kv_splits=1", 0, "\"ok\"");
        assert_run(t, "kv_splits=2", 0, "\"ok\"");
    }
}

// Scaling v by a power of two scales the result and its rounding error, and nothing else.
Test(attention_files, the_tolerance_follows_the_live_values)
{
    for (int is_nz = 0; is_nz < 2; is_nz++) {
        g_autofree tensors *t = make_tensors(is_nz);
        for (int i = 0; i < PAGES * BLOCK * LATENT; i++) {
            t->v[i] = (float_bits){.value = t->v[i] == BF16_NAN ? 1e30F : 16 * (float)value_of(t->v[i])}.bits >> 16;
        }
        for (int row = 0; row < BATCH * HEADS; row++) {
            attend(t, row);
        }
        assert_run(t, "unroll=1", 0, "\"ok\"");
        assert_run(t, "eps=0.0005", 1, "\"mismatch\"");
        for (int i = 0; i < LATENT; i++) {
            t->out[0][i] += 0.1F;
        }
        assert_run(t, "unroll=1", 1, "\"mismatch\"");
    }
}

Test(attention_files, few_wrong_elements_are_let_off_only_if_they_are_near)
{
    g_autofree tensors *t = make_tensors(false);
    t->out[0][0] += 0.05F;
    assert_run(t, "eps=0.01", 0, "\"ok\""); // 3 wrong elements are let off
    assert_run(t, "unroll=1", 1, "\"mismatch\"");
    t->out[0][0] = 5;
    assert_run(t, "eps=0.01", 1, "\"mismatch\"");
    attend(t, 0);
    t->v[place_of(t, 1, 0, 0, LATENT)] = BF16_NAN;
    t->out[HEADS][0] = t->out[HEADS + 1][0] = t->out[HEADS + 2][0] = NAN;
    assert_run(t, "eps=0.01", 1, "\"mismatch\"");
}

Test(attention_files, bad_contents_are_refused_by_name)
{
    g_autofree tensors *t = make_tensors(false);
    assert_run(t, "heads=8", 2, "q_nope");
    assert_run(t, "pages=10", 2, "k_nope");
    t->table[2][1] = PAGES;
    assert_run(t, "unroll=1", 2, "block_table[2][1] = 9 is not a page of the cache (0 to 8)");
    t->lengths[1] = BLOCK + 1;
    assert_run(t, "unroll=1", 2, "block_table[1][1] = -1 is not a page");
    t->lengths[1] = WIDTH * BLOCK + 1;
    assert_run(t, "unroll=1", 2, "seq_lens[1] = 193, but a length is from 1 to 192");
    t->lengths[0] = 0;
    assert_run(t, "unroll=1", 2, "seq_lens[0] = 0");
}
