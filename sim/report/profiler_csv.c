// The CSV files of the vendor's profiler, with its columns and its habits: a comma ends every line, and a figure that
// the core does not have, or that the model does not know, is NA.
#include "sim/base/csv.h"
#include "sim/report/blocks.h"
#include "sim/report/exports.h"

#include <math.h>

enum { REAL_DECIMALS = 6 };

static const struct {
    const char *name;
    const char *columns; // after block_id and sub_block_id
} files[] = {
    {"PipeUtilization.csv",
     "aic_time(us),aic_total_cycles,aic_cube_time(us),aic_cube_ratio,aic_mte1_time(us),aic_mte1_ratio,"
     "aic_mte2_time(us),aic_mte2_ratio,aic_mte3_time(us),aic_mte3_ratio,aic_mte3_active_bw(GB/s),"
     "aic_fixpipe_time(us),aic_fixpipe_ratio,aic_fixpipe_active_bw(GB/s),aic_icache_miss_rate,aic_scalar_time(us),"
     "aic_scalar_ratio,aic_scalar_single_time(us),aic_scalar_dual_time(us),aic_scalar_mte1_stall_time(us),"
     "aic_scalar_mte2_stall_time(us),aic_scalar_mte3_stall_time(us),aic_scalar_cube_stall_time(us),"
     "aic_scalar_wait_ib_time(us),aic_scalar_wait_time(us),aiv_time(us),aiv_total_cycles,aiv_vec_time(us),"
     "aiv_vec_ratio,aiv_mte2_time(us),aiv_mte2_ratio,aiv_mte2_active_bw(GB/s),aiv_mte3_time(us),aiv_mte3_ratio,"
     "aiv_mte3_active_bw(GB/s),aiv_icache_miss_rate,aiv_scalar_time(us),aiv_scalar_ratio,"
     "aiv_scalar_single_time(us),aiv_scalar_dual_time(us),aiv_scalar_mte2_stall_time(us),"
     "aiv_scalar_mte3_stall_time(us),aiv_scalar_stall_by_ub_time(us),aiv_scalar_vector_stall_time(us),"
     "aiv_scalar_wait_ib_time(us),aiv_scalar_wait_time(us),"},
    {"ArithmeticUtilization.csv",
     "aic_time(us),aic_total_cycles,aic_cube_ratio,aic_cube_fp16_ratio,aic_cube_int8_ratio,aic_cube_fops,"
     "aic_cube_total_instr_number,aic_cube_fp_instr_number,aic_cube_int_instr_number,aiv_time(us),aiv_total_cycles,"
     "aiv_vec_ratio,aiv_vec_fp32_ratio,aiv_vec_fp16_ratio,aiv_vec_int32_ratio,aiv_vec_int16_ratio,"
     "aiv_vec_misc_ratio,aiv_vec_fops,"},
    {"Memory.csv",
     "aic_time(us),aic_total_cycles,aic_l1_read_bw(GB/s),aic_l1_write_bw(GB/s),aic_main_mem_read_bw(GB/s),"
     "aic_main_mem_write_bw(GB/s),aic_mte1_instructions,aic_mte1_ratio,aic_mte2_instructions,aic_mte2_ratio,"
     "aic_mte3_instructions,aic_mte3_ratio,aiv_time(us),aiv_total_cycles,aiv_ub_to_gm_bw(GB/s),"
     "aiv_gm_to_ub_bw(GB/s),aiv_main_mem_read_bw(GB/s),aiv_main_mem_write_bw(GB/s),aiv_mte2_instructions,"
     "aiv_mte2_ratio,aiv_mte3_instructions,aiv_mte3_ratio,read_main_memory_datas(KB),write_main_memory_datas(KB),"
     "GM_to_L1_datas(KB),GM_to_L1_bw_usage_rate(%),L1_to_GM_datas(KB)(estimate),"
     "L1_to_GM_bw_usage_rate(%)(estimate),L0C_to_L1_datas(KB),L0C_to_L1_bw_usage_rate(%),L0C_to_GM_datas(KB),"
     "L0C_to_GM_bw_usage_rate(%),GM_to_UB_datas(KB),GM_to_UB_bw_usage_rate(%),UB_to_GM_datas(KB),"
     "UB_to_GM_bw_usage_rate(%),"},
    {"MemoryL0.csv",
     "aic_time(us),aic_total_cycles,aic_l0a_read_bw(GB/s),aic_l0a_write_bw(GB/s),aic_l0b_read_bw(GB/s),"
     "aic_l0b_write_bw(GB/s),aic_l0c_read_bw_cube(GB/s),aic_l0c_write_bw_cube(GB/s),aiv_time(us),aiv_total_cycles,"},
    {"L2Cache.csv",
     "aic_time(us),aic_total_cycles,aic_write_cache_hit,aic_write_cache_miss_allocate,aic_r0_read_cache_hit,"
     "aic_r0_read_cache_miss_allocate,aic_r1_read_cache_hit,aic_r1_read_cache_miss_allocate,aic_write_hit_rate(%),"
     "aic_read_hit_rate(%),aic_total_hit_rate(%),aiv_time(us),aiv_total_cycles,aiv_write_cache_hit,"
     "aiv_write_cache_miss_allocate,aiv_r0_read_cache_hit,aiv_r0_read_cache_miss_allocate,aiv_r1_read_cache_hit,"
     "aiv_r1_read_cache_miss_allocate,aiv_write_hit_rate(%),aiv_read_hit_rate(%),aiv_total_hit_rate(%),"},
    {"ResourceConflictRatio.csv",
     "aic_time(us),aic_total_cycles,aic_cube_wait_ratio,aic_mte1_wait_ratio,aic_mte2_wait_ratio,"
     "aic_mte3_wait_ratio,aiv_time(us),aiv_total_cycles,aiv_vec_total_cflt_ratio,aiv_vec_bankgroup_cflt_ratio,"
     "aiv_vec_bank_cflt_ratio,aiv_vec_resc_cflt_ratio,aiv_vec_mte_cflt_ratio,aiv_vec_wait_ratio,"
     "aiv_mte2_wait_ratio,aiv_mte3_wait_ratio,"},
};

// One block's cells on one core, for all the files, by column.
typedef struct {
    const aicsim_result *result;
    const core_totals *core;
    const char *prefix;  // "aic_"
    double whole_cycles; // what ratios divide by
    double whole_us;     // what mean bandwidths divide by
    GHashTable *cells;
} core_row;

static void set_cell(core_row *row, const char *prefix, const char *column, double value, int decimals)
{
    if (isfinite(value)) {
        GString *text = g_string_new(NULL);
        csv_append_number(text, value, decimals);
        g_hash_table_insert(row->cells, g_strconcat(prefix, column, NULL), g_string_free(text, false));
    }
}

static void set_real(core_row *row, const char *column, double value)
{
    set_cell(row, row->prefix, column, value, REAL_DECIMALS);
}

// The profiler's GB is 2^30 bytes.
static double gb_per_s(uint64_t bytes, double us)
{
    return (double)bytes / 0x1p30 / (us * 1e-6);
}

static void set_pipe(core_row *row, isa_pipe pipe)
{
    const pipe_totals *totals = &row->core->pipes[pipe];
    const char *name = pipe == ISA_PIPE_M ? "cube" : profiler_pipe_name(pipe);
    double busy_us = result_us(row->result, totals->busy_cycles);
    set_real(row, format_label("%s_time(us)", name).text, busy_us);
    set_real(row, format_label("%s_ratio", name).text, totals->busy_cycles / row->whole_cycles);
    set_real(row, format_label("%s_wait_ratio", name).text, totals->waiting_cycles / row->whole_cycles);
    set_real(row, format_label("%s_active_bw(GB/s)", name).text, gb_per_s(totals->bytes, busy_us));
    set_real(row, format_label("scalar_%s_stall_time(us)", pipe == ISA_PIPE_V ? "vector" : name).text,
             result_us(row->result, totals->queue_full_cycles));
    set_cell(row, row->prefix, format_label("%s_instructions", name).text, (double)totals->instructions, 0);
}

static void set_traffic(core_row *row, isa_core_kind kind)
{
    const isa_architecture *architecture = row->result->chip.architecture;
    const uint64_t(*path)[ISA_MEMORY_COUNT] = row->core->path_bytes;
    uint64_t read[ISA_MEMORY_COUNT] = {0};
    uint64_t written[ISA_MEMORY_COUNT] = {0};
    for (int from = 0; from < ISA_MEMORY_COUNT; from++) {
        for (int to = 0; to < ISA_MEMORY_COUNT; to++) {
            read[from] += path[from][to];
            written[to] += path[from][to];
        }
    }
    const struct {
        const char *column;
        uint64_t bytes;
    } rates[] = {
        {"main_mem_read", read[ISA_GM]},    {"main_mem_write", written[ISA_GM]}, {"l1_read", read[ISA_L1]},
        {"l1_write", written[ISA_L1]},      {"l0a_write", written[ISA_L0A]},     {"l0b_write", written[ISA_L0B]},
        {"ub_to_gm", path[ISA_UB][ISA_GM]}, {"gm_to_ub", path[ISA_GM][ISA_UB]},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        set_real(row, format_label("%s_bw(GB/s)", rates[i].column).text, gb_per_s(rates[i].bytes, row->whole_us));
    }
    set_cell(row, "", "read_main_memory_datas(KB)", (double)read[ISA_GM] / 1024, REAL_DECIMALS);
    set_cell(row, "", "write_main_memory_datas(KB)", (double)written[ISA_GM] / 1024, REAL_DECIMALS);
    for (isa_memory from = 0; from < ISA_MEMORY_COUNT; from++) {
        for (isa_memory to = 0; to < ISA_MEMORY_COUNT; to++) {
            if (isa_core_has_memory(architecture, kind, from) && isa_core_has_memory(architecture, kind, to)) {
                label column = format_label("%s_to_%s_datas(KB)%s", isa_memory_name(from), isa_memory_name(to),
                                            from == ISA_L1 ? "(estimate)" : "");
                set_cell(row, "", column.text, (double)path[from][to] / 1024, REAL_DECIMALS);
            }
        }
    }
}

static void set_hit_rate(core_row *row, const char *column, uint64_t hit_bytes, uint64_t miss_bytes)
{
    set_real(row, column, 100 * (double)hit_bytes / (double)(hit_bytes + miss_bytes));
}

static GHashTable *block_cells(const aicsim_result *result, const core_totals *core, isa_core_kind kind)
{
    double cycles = core->end_cycles - core->start_cycles;
    core_row row = {result,
                    core,
                    kind == ISA_AIC ? "aic_" : "aiv_",
                    cycles,
                    result_us(result, cycles),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    if (result->topology.mixed) {
        row.whole_us = result_us(result, result->totals->task_cycles);
        row.whole_cycles = floor(row.whole_us) * result->chip.clock_mhz;
    }
    set_real(&row, "time(us)", result_us(result, cycles));
    set_cell(&row, row.prefix, "total_cycles", cycles, 0);
    for (isa_pipe pipe = 0; pipe < ISA_PIPE_COUNT; pipe++) {
        set_pipe(&row, pipe);
    }
    set_real(&row, "scalar_wait_time(us)", result_us(result, core->pipes[ISA_PIPE_S].waiting_cycles));
    set_real(&row, "vec_total_cflt_ratio", core->bank_conflict_cycles / row.whole_cycles);
    set_cell(&row, row.prefix, kind == ISA_AIC ? "cube_fops" : "vec_fops", (double)core->flops, 0);
    set_traffic(&row, kind);
    set_hit_rate(&row, "read_hit_rate(%)", core->l2_read_hit_bytes, core->l2_read_miss_bytes);
    set_hit_rate(&row, "write_hit_rate(%)", core->l2_write_hit_bytes, core->l2_write_miss_bytes);
    set_hit_rate(&row, "total_hit_rate(%)", core->l2_read_hit_bytes + core->l2_write_hit_bytes,
                 core->l2_read_miss_bytes + core->l2_write_miss_bytes);
    return row.cells;
}

static const char *op_type(const isa_topology *topology)
{
    return topology->mixed ? "mix" : isa_core_kind_name(topology->cores[0].kind);
}

static bool write_basic_info(results_folder *folder, const aicsim_result *result, char **error)
{
    const isa_topology *topology = &result->topology;
    g_autoptr(GString) text = g_string_new(
        "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,Rated Freq,\n");
    csv_append_text(text, result->name ? result->name : "kernel");
    g_string_append_printf(text, ",%s,", op_type(topology));
    csv_append_number(text, result_us(result, result->totals->task_cycles), REAL_DECIMALS);
    label vector_blocks = format_label("%llu", (unsigned long long)topology->blocks * topology->vector_ratio);
    g_string_append_printf(text, ",%u,%s,0,NA,%.0f,%.0f,\n", topology->blocks,
                           topology->mixed ? vector_blocks.text : "NA", result->chip.clock_mhz, result->chip.clock_mhz);
    return folder_add_file(folder, "OpBasicInfo.csv", text->str, text->len, error);
}

typedef struct {
    GStrv columns;
    GString *text;
} file_text;

static void add_row(file_text *texts, profiler_core id, GHashTable *cells)
{
    for (file_text *file = texts; file < texts + G_N_ELEMENTS(files); file++) {
        g_string_append_printf(file->text, "%d,%s%d,", id.block_id, id.is_cube ? "cube" : "vector", id.sub_block);
        for (char **column = file->columns; **column; column++) {
            const char *cell = g_hash_table_lookup(cells, *column);
            g_string_append_c(g_string_append(file->text, cell ? cell : "NA"), ',');
        }
        g_string_append_c(file->text, '\n');
    }
}

// The cores take blocks in waves, so the rows come in the order of the blocks.
static void add_rows(file_text *texts, const aicsim_result *result)
{
    const isa_topology *topology = &result->topology;
    g_autoptr(GArray) cores = select_cores(topology, NULL, NULL);
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func(g_free);
    for (int core = 0; core < topology->core_count; core++) {
        g_ptr_array_add(shares, block_shares(result, core));
    }
    int ids_per_wave = profiler_core_of(topology, topology->core_count - 1).block_id + 1;
    for (int wave = 0; wave < blocks_of_core(topology, 0); wave++) {
        for (guint i = 0; i < cores->len; i++) {
            int core = g_array_index(cores, int, i);
            if (wave < blocks_of_core(topology, core)) {
                const block_share *of_core = shares->pdata[core];
                core_totals block = block_totals(&result->totals->cores[core], &of_core[wave]);
                g_autoptr(GHashTable) cells = block_cells(result, &block, topology->cores[core].kind);
                profiler_core id = profiler_core_of(topology, core);
                id.block_id += wave * ids_per_wave;
                add_row(texts, id, cells);
            }
        }
    }
}

bool profiler_csv_write(results_folder *folder, const aicsim_result *result, char **error)
{
    file_text texts[G_N_ELEMENTS(files)];
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        texts[i] = (file_text){g_strsplit(files[i].columns, ",", -1), g_string_new(NULL)};
        g_string_printf(texts[i].text, "block_id,sub_block_id,%s\n", files[i].columns);
    }
    add_rows(texts, result);
    bool written = write_basic_info(folder, result, error);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        written = written && folder_add_file(folder, files[i].name, texts[i].text->str, texts[i].text->len, error);
        g_strfreev(texts[i].columns);
        g_string_free(texts[i].text, true);
    }
    return written;
}
