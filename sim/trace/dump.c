#include "sim/trace/dump.h"

#include "isa/cube/product.h"
#include "isa/cube/write_out.h"
#include "sim/base/error.h"
#include "sim/case/npy.h"
#include "sim/diagnostics/labels.h"
#include "sim/trace/elements.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_INSTRUCTIONS = 64, MOST_BYTES = 256 << 20 };

typedef struct {
    aicsim_dtype dtype;
    int rank;
    int64_t shape[4];
    GByteArray *bytes;
} array;

static void clear_file(void *given)
{
    dump_file *file = given;
    g_free(file->name);
    g_byte_array_unref(file->bytes);
}

line_dump *dump_create(const char *place, char **error)
{
    const char *colon = strrchr(place, ':');
    guint64 line = 0;
    if (!colon || colon == place || !g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXINT, &line, NULL)) {
        fail(error, "--dump takes a file and a line, such as kernel.c:21, not \"%s\"", place);
        return NULL;
    }
    line_dump *dump = g_new0(line_dump, 1);
    dump->file = g_strndup(place, colon - place);
    dump->line = (int)line;
    dump->files = g_array_new(FALSE, FALSE, sizeof(dump_file));
    g_array_set_clear_func(dump->files, clear_file);
    dump->site_matches = g_hash_table_new(NULL, NULL);
    return dump;
}

void dump_destroy(line_dump *dump)
{
    g_free(dump->file);
    g_array_unref(dump->files);
    g_hash_table_unref(dump->site_matches);
    g_free(dump);
}

static bool names_file(const char *typed, const source_frame *frame)
{
    g_autofree char *ending = g_strconcat("/", typed, NULL), *whole = g_canonicalize_filename(typed, NULL);
    return g_str_has_suffix(frame->path, ending) || g_str_equal(frame->path, whole);
}

static bool is_on_line(line_dump *dump, uint32_t site)
{
    void *matches = NULL;
    if (site < sites_count(dump->result->sites) &&
        !g_hash_table_lookup_extended(dump->site_matches, GUINT_TO_POINTER(site), NULL, &matches)) {
        int count = 0;
        const source_frame *frames = sites_frames(dump->result->sites, site, &count);
        for (int i = 0; i < count; i++) {
            if (frames[i].line == dump->line && names_file(dump->file, &frames[i])) {
                matches = dump;
            }
        }
        g_hash_table_insert(dump->site_matches, GUINT_TO_POINTER(site), matches);
    }
    return matches != NULL;
}

static void add_axis(array *out, uint64_t length)
{
    out->shape[out->rank++] = (int64_t)length;
}

static void append_sums(array *out, const uint8_t *sums, size_t m, size_t n, size_t band_bytes)
{
    for (size_t row = 0; row < m; row++) {
        for (size_t column = 0; column < n; column += CUBE_SIDE) {
            g_byte_array_append(out->bytes, sums + column / CUBE_SIDE * band_bytes + row * CUBE_SUM_ROW_BYTES,
                                MIN(CUBE_SIDE, n - column) * CUBE_SUM_BYTES);
        }
    }
}

static void read_a(array *out, const cube_product *product, const uint8_t *data)
{
    add_axis(out, product->m);
    add_axis(out, product->a_row_bytes / aicsim_dtype_bytes(out->dtype));
    for (size_t row = 0; row < product->m; row++) {
        for (size_t along_k = 0; along_k < product->a_row_bytes; along_k += ISA_BLOCK_BYTES) {
            g_byte_array_append(out->bytes, data + cube_a_offset(product, row, along_k / ISA_BLOCK_BYTES),
                                MIN(ISA_BLOCK_BYTES, product->a_row_bytes - along_k));
        }
    }
}

static void read_b(array *out, const cube_product *product, const uint8_t *data)
{
    size_t element_bytes = aicsim_dtype_bytes(out->dtype);
    add_axis(out, product->b_column_bytes / element_bytes);
    add_axis(out, product->n);
    for (size_t along_k = 0; along_k < product->b_column_bytes; along_k += element_bytes) {
        for (size_t column = 0; column < product->n; column++) {
            size_t offset_bytes = cube_b_offset(product, column, along_k / ISA_BLOCK_BYTES) + along_k % ISA_BLOCK_BYTES;
            g_byte_array_append(out->bytes, data + offset_bytes, element_bytes);
        }
    }
}

// False if the instruction gives this operand no shape of a matrix.
static bool read_matrix(array *out, const isa_instruction *instruction, int operand)
{
    const isa_operand *place = &instruction->operands[operand];
    const cube_product *product = (const void *)instruction->detail;
    const cube_write_out *fixpipe = (const void *)instruction->detail;
    bool is_mmad = instruction->pipe == ISA_PIPE_M;
    bool is_fixpipe = instruction->behaviour == &cube_write_out_behaviour ||
                      instruction->behaviour == &cube_scaled_write_out_behaviour;
    if (is_mmad && operand == CUBE_A) {
        read_a(out, product, place->data);
    } else if (is_mmad && operand == CUBE_B) {
        read_b(out, product, place->data);
    } else if (is_mmad && operand == CUBE_C) {
        add_axis(out, product->m);
        add_axis(out, product->n);
        append_sums(out, place->data, product->m, product->n, product->c_band_step_bytes);
    } else if (is_fixpipe && operand == CUBE_SOURCE) {
        add_axis(out, (uint64_t)fixpipe->matrices * fixpipe->m);
        add_axis(out, fixpipe->n);
        for (size_t i = 0; i < fixpipe->matrices; i++) {
            append_sums(out, place->data + i * fixpipe->source_matrix_bytes, fixpipe->m, fixpipe->n,
                        fixpipe->source_band_bytes);
        }
    }
    return out->rank > 0;
}

static int by_begin(const void *a, const void *b)
{
    int64_t first = ((const extent *)a)->begin, second = ((const extent *)b)->begin;
    return (first > second) - (first < second);
}

// In the order of their addresses, and as rows if they make rows of one length.
static void read_runs(array *out, const isa_instruction *instruction, const isa_footprint *footprint, int operand,
                      bool written)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(extent));
    uint64_t row_bytes = 0;
    bool is_even = true;
    for (const isa_box *box = footprint->boxes; box < footprint->boxes + footprint->box_count; box++) {
        for (uint64_t row = 0; box->operand == operand && box->write == written && row < box_row_count(box); row++) {
            extent run = {box_row_offset(box, row), box_row_offset(box, row) + (int64_t)box->run_bytes};
            g_array_append_val(runs, run);
            is_even &= row_bytes == 0 || row_bytes == box->run_bytes;
            row_bytes = box->run_bytes;
        }
    }
    g_array_sort(runs, by_begin);
    for (guint i = 0; i < runs->len; i++) {
        extent run = g_array_index(runs, extent, i);
        g_byte_array_append(out->bytes, instruction->operands[operand].data + run.begin, run.end - run.begin);
    }
    uint64_t size_bytes = out->bytes->len;
    isa_memory memory = instruction->operands[operand].memory;
    if (instruction->work.nd_row_bytes && size_bytes % instruction->work.nd_row_bytes == 0) {
        row_bytes = instruction->work.nd_row_bytes;
        add_axis(out, size_bytes / row_bytes);
    } else if (memory >= ISA_L1 && memory <= ISA_L0B && size_bytes % ISA_FRACTAL_BYTES == 0) {
        row_bytes = ISA_BLOCK_BYTES;
        add_axis(out, size_bytes / ISA_FRACTAL_BYTES);
        add_axis(out, CUBE_SIDE);
    } else if (is_even && runs->len > 1) {
        add_axis(out, runs->len);
    } else {
        row_bytes = size_bytes;
    }
    if (row_bytes % aicsim_dtype_bytes(out->dtype) != 0) {
        out->dtype = AICSIM_UINT8;
    }
    add_axis(out, row_bytes / aicsim_dtype_bytes(out->dtype));
}

// A copy of untyped bytes has the type of its tensor.
static aicsim_dtype dtype_of(const line_dump *dump, const isa_instruction *instruction, int operand)
{
    aicsim_dtype otherwise = AICSIM_UINT8;
    for (int i = 0; only_moves(instruction) && i < instruction->operand_count; i++) {
        const isa_operand *other = &instruction->operands[i];
        if (other->memory == ISA_GM && other->region < dump->plan->tensor_count) {
            otherwise = dump->plan->tensors[other->region].dtype;
        }
    }
    return operand_dtype(&instruction->operands[operand], otherwise);
}

static void add_file(line_dump *dump, int operand, bool written)
{
    const isa_instruction *instruction = &dump->pending;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    array out = {.dtype = dtype_of(dump, instruction, operand), .bytes = bytes};
    if (written && instruction->pipe == ISA_PIPE_MTE2 && instruction->work.nd_row_bytes) {
        // ND to NZ changes no value, so the matrix in L1, in row-major order, is the one that was read.
        read_runs(&out, instruction, &dump->pending_footprint, CUBE_SOURCE, false);
    } else if (!read_matrix(&out, instruction, operand)) {
        read_runs(&out, instruction, &dump->pending_footprint, operand, written);
    }
    const isa_core_id *core = &dump->result->topology.cores[dump->pending_core];
    dump_file file = {g_strdup_printf("dump-%02" PRIu64 "-%s%d-%s%d.npy", dump->taken - 1, side_name(core->kind),
                                      core->number, written ? "out" : "in", operand),
                      g_bytes_unref_to_array(npy_header(out.dtype, out.shape, out.rank))};
    g_byte_array_append(file.bytes, bytes->data, bytes->len);
    dump->size_bytes += bytes->len;
    g_array_append_val(dump->files, file);
}

static bool has_box(const isa_footprint *footprint, int operand, bool written)
{
    for (int i = 0; i < footprint->box_count; i++) {
        if (footprint->boxes[i].operand == operand && footprint->boxes[i].write == written) {
            return true;
        }
    }
    return false;
}

static void add_files(line_dump *dump, bool written)
{
    for (int operand = 0; operand < dump->pending.operand_count; operand++) {
        if (has_box(&dump->pending_footprint, operand, written)) {
            add_file(dump, operand, written);
        }
    }
}

void dump_see(void *context, const effect *next)
{
    line_dump *dump = context;
    if (dump->has_pending) {
        effect_settle(next);
        add_files(dump, true);
        dump->has_pending = false;
    }
    const isa_instruction *instruction = next->instruction;
    if (!instruction || instruction->kind != ISA_DATA || next->footprint->box_count == 0 ||
        !is_on_line(dump, instruction->site)) {
        return;
    }
    dump->seen++;
    if (dump->taken < MOST_INSTRUCTIONS && dump->size_bytes < MOST_BYTES) {
        dump->taken++;
        dump->has_pending = true;
        dump->pending_core = next->core;
        dump->pending = *instruction;
        dump->pending_footprint = *next->footprint;
        effect_settle(next);
        add_files(dump, false);
    }
}

bool dump_write(const line_dump *dump, results_folder *folder, char **error)
{
    for (guint i = 0; dump && i < dump->files->len; i++) {
        const dump_file *file = &g_array_index(dump->files, dump_file, i);
        if (!folder_add_file(folder, file->name, file->bytes->data, file->bytes->len, error)) {
            return false;
        }
    }
    return true;
}
