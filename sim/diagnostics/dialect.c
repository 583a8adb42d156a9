#include "sim/diagnostics/dialect.h"

typedef struct {
    const char *pattern;
    const char *tensor_api, *intrinsics; // replacements
} rewording;

// Applied in this order, so a special case stands ahead of its general one.
static const rewording rewordings[] = {
    {"add a PIPE_(MTE2|V) to PIPE_(V|MTE2|MTE3) flag .*",
     "\\0: SetFlag<HardEvent::\\1_\\2>(id) and WaitFlag<HardEvent::\\1_\\2>(id), or pass the tensor through a queue",
     "\\0: set_flag(PIPE_\\1, PIPE_\\2, id) and wait_flag(PIPE_\\1, PIPE_\\2, id)"},
    {"add a PIPE_(\\w+) to PIPE_(\\w+) flag (?!.*\\bid\\)).*",
     "\\0: SetFlag<HardEvent::\\1_\\2>(id) and WaitFlag<HardEvent::\\1_\\2>(id)",
     "\\0: set_flag(PIPE_\\1, PIPE_\\2, id) and wait_flag(PIPE_\\1, PIPE_\\2, id)"},
    {"asc_sync_notify\\(PIPE_(\\w+), PIPE_(\\w+), ", "SetFlag<HardEvent::\\1_\\2>(", "set_flag(PIPE_\\1, PIPE_\\2, "},
    {"asc_sync_wait\\(PIPE_(\\w+), PIPE_(\\w+), ", "WaitFlag<HardEvent::\\1_\\2>(", "wait_flag(PIPE_\\1, PIPE_\\2, "},
    {"asc_sync_pipe\\((\\w+)\\)", "PipeBarrier<\\1>()", "pipe_barrier(\\1)"},
    {"asc_sync_pipe\\b", "PipeBarrier", "pipe_barrier"},
    {"asc_sync\\(\\)", "PipeBarrier<PIPE_ALL>()", "pipe_barrier(PIPE_ALL)"},
    {"asc_sync_inter_arrive on (\\w+)", "CrossCoreSetFlag<0, \\1>", "ffts_cross_core_sync in mode 0 on \\1"},
    {"asc_sync_subblock_arrive on (\\w+)", "CrossCoreSetFlag<1, \\1>", "ffts_cross_core_sync in mode 1 on \\1"},
    {"asc_sync_block_arrive on (\\w+)", "CrossCoreSetFlag<2, \\1>", "ffts_cross_core_sync in mode 2 on \\1"},
    {"asc_sync_(inter|subblock|block)_wait before", "CrossCoreWaitFlag before", "wait_flag_dev before"},
    {"an asc_sync_block pair", "a pair in mode 2", "a pair in mode 2"},
    {"asc_dcci_single\\b", "DataCacheCleanAndInvalid", "dcci"},
    {"asc_copy_gm2ub_align and asc_copy_ub2gm_align move", "DataCopyPad moves", "the _align copies move"},
    {"asc_copy_ub2gm_align any", "DataCopyPad any", "copy_ubuf_to_gm_align any"},
    {"asc_set_copy_pad_val\\b", "isPad with a paddingValue", "set_mov_pad_val"},
    {"asc_init or asc_set_vector_mask", "ResetMask or SetVectorMask", "set_vector_mask"},
    {"asc_set_vector_mask\\(~0ULL, ~0ULL\\)", "ResetMask()", "set_vector_mask(-1, -1)"},
    {"asc_set_vector_mask\\b", "SetVectorMask", "set_vector_mask"},
    {"asc_init\\b", "SetMaskNorm", "set_mask_norm"},
    {"asc_set_atomic_none\\b", "SetAtomicNone", "set_atomic_none"},
    {"asc_set_fp32_mode\\b", "SetHF32Mode(false)", "set_ctrl with bit 46 clear"},
    {"asc_set_cmp_mask\\b", "SetCmpMask", "set_cmpmask"},
    {"asc_set_deq_scale\\b", "SetDeqScale", "set_deqscale"},
    {"asc_set_l0c_copy_params\\b", "SetFixpipeNz2ndFlag", "set_nd_para"},
    {"asc_set_l0c_copy_prequant\\b", "SetFixpipePreQuantFlag", "set_quant_pre"},
    {"asc_set_l0c2gm_config\\(0, 0, true\\)", "SetFixPipeConfig(tensor, true)", "bit 63 of set_fpc"},
    {"asc_set_l0c2gm_config\\b", "SetFixPipeConfig", "set_fpc"},
    {"asc_set_l13d_fmatrix\\b", "SetFmatrix", "set_fmatrix"},
    {"asc_set_l13d_padding\\b", "SetLoadDataPaddingValue", "set_padding"},
    {"asc_set_l13d_size\\b", "SetLoadDataBoundary", "set_l1_3d_size"},
    {"asc_set_ffts_base_addr\\b", "SetSyncBaseAddr", "set_ffts_base_addr"},
};

dialect dialect_at(site_table *sites, uint32_t site)
{
    if (sites_in_tensor_api(sites, site)) {
        return DIALECT_TENSOR_API;
    }
    const char *call = sites_call(sites, site);
    return call && !g_str_has_prefix(call, "asc_") ? DIALECT_INTRINSICS : DIALECT_C_API;
}

char *dialect_translate(dialect spoken, const char *text)
{
    char *translated = g_strdup(text);
    for (size_t i = 0; text && spoken != DIALECT_C_API && i < G_N_ELEMENTS(rewordings); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(rewordings[i].pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = translated;
        const char *replacement = spoken == DIALECT_TENSOR_API ? rewordings[i].tensor_api : rewordings[i].intrinsics;
        translated = g_regex_replace(pattern, before, -1, 0, replacement, 0, NULL);
    }
    return translated;
}
