// aicsim-lower turns clang's IR of one build of a file into an object file. It is a program of its own so that a run
// whose kernel is in the cache never loads LLVM. It prints as JSON what the object imports, and for a core's build its
// entries; or else the "errors" of the source.
#include "sim/compile/lower/steps.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>

// Fixed, because it decides how many scalar operations and accesses there are. It does not vectorise, unroll, or turn
// loops into memset. It neither merges calls nor turns them into jumps, so that each keeps its own line.
#define COMBINE "instcombine<no-verify-fixpoint>"
#define PIPELINE                                                                                                       \
    "always-inline,function(lower-expect,sroa,early-cse,simplifycfg),ipsccp,globaldce,"                                \
    "cgscc(inline,function-attrs,function(sroa,early-cse<memssa>," COMBINE ",simplifycfg)),ipsccp,globaldce,"          \
    "function(loop-mssa(loop-rotate,licm),sroa,early-cse<memssa>," COMBINE ",lower-constant-intrinsics,adce,"          \
    "simplifycfg),globaldce"

static void lower_for_host(ir_unit *unit, const char *file_number, bool announces_accesses)
{
    entries_become_launches(unit, file_number);
    needs_drop_marks(unit);
    variables_read_block_numbers(unit);
    on_chip_place_arrays(unit);
    ir_run_passes(unit, PIPELINE);
    remarks_print(remarks_on_imports(unit));
    if (announces_accesses) {
        host_accesses_announce(unit);
    }
}

static void prepare_for_core(const ir_unit *unit)
{
    prune_to_entries(unit);
    prune_debug_variables(unit);
    needs_prepare(unit);
    restrictions_prepare(unit);
    variables_read_block_numbers(unit);
    on_chip_place_arrays(unit);
    unset_fill_variables(unit);
    copies_skip_padding(unit);
    ir_run_passes(unit, "function(mem2reg)");
    locals_mark(unit);
    accesses_check_constant_overruns(unit);
    if (unit->watches_integers) {
        integers_watch(unit);
    }
    divisions_guard(unit);
}

static void print_description(const ir_unit *unit)
{
    unsigned major = 0, minor = 0, patch = 0;
    LLVMGetVersion(&major, &minor, &patch);
    g_autofree char *compiler = g_strdup_printf("clang %u.%u.%u", major, minor, patch);
    cJSON *description = remarks_on_imports(unit);
    cJSON_AddStringToObject(description, "compiler", compiler);
    cJSON_AddItemToObject(description, "entries", needs_describe(unit));
    remarks_print(description);
    cJSON_Delete(description);
}

// The quickest register allocator spills all at the end of each block, and a kernel has one for each test in line.
// The better one makes its code about 1.6 times as fast, and this program that much slower.
static void keep_values_in_registers(void)
{
    const char *const options[] = {"aicsim-lower", "-optimize-regalloc", "-enable-misched=false"};
    LLVMParseCommandLineOptions(G_N_ELEMENTS(options), options, NULL);
}

static void lower_for_core(ir_unit *unit, const char *build)
{
    prepare_for_core(unit);
    ir_run_passes(unit, PIPELINE);

    unset_drop_fillings(unit);
    on_chip_check_lengths(unit);
    print_description(unit);
    needs_drop_marks(unit);
    restrictions_judge(unit);
    polls_mark(unit);
    counts_insert(unit);
    accesses_announce(unit);
    accesses_track_calls(unit);
    locals_guard_arrays(unit);
    calls_pack_arguments(unit);
    variables_list_shared(unit);
    entries_export(unit, build, variables_localise(unit));
    shortcuts_insert(unit);
}

// The quickest code generator serves. The higher levels take twice as long, and merge calls from different lines.
static bool write_object(LLVMModuleRef module, const char *path, char **message)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    LLVMTargetRef target = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, message) ||
        LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, message)) {
        return false;
    }
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(target, LLVMGetTarget(module), "", "", LLVMCodeGenLevelNone,
                                                           LLVMRelocPIC, LLVMCodeModelDefault);
    return !LLVMTargetMachineEmitToFile(machine, module, path, LLVMObjectFile, message);
}

static LLVMModuleRef read_module(const char *path)
{
    char *message = NULL;
    LLVMMemoryBufferRef input = NULL;
    LLVMModuleRef module = NULL;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &input, &message) || LLVMParseBitcode2(input, &module)) {
        fprintf(stderr, "cannot read %s: %s\n", path, message ? message : "it is not the IR of clang 19");
        exit(EXIT_FAILURE);
    }
    return module;
}

// That file's entries have builds of their own.
static void link_file(const ir_unit *unit, const char *path)
{
    LLVMModuleRef other = read_module(path);
    LLVMValueRef entries = LLVMGetNamedGlobal(other, "llvm.global.annotations");
    if (entries) {
        LLVMDeleteGlobal(entries);
    }
    if (LLVMLinkModules2(unit->module, other)) {
        exit(EXIT_FAILURE); // LLVM has said why
    }
}

int main(int argc, char **argv)
{
    ir_unit unit = {.builder = LLVMCreateBuilder()};
    char *build = NULL, *host_file_number = NULL;
    char **linked_paths = NULL;
    gboolean casts_offsets = FALSE, counts_queues = FALSE, announces_accesses = FALSE, watches_integers = FALSE;
    gboolean keeps_registers = FALSE;
    const GOptionEntry options[] = {
        {"core", .arg = G_OPTION_ARG_FILENAME, .arg_data = &build},
        {"host", .arg = G_OPTION_ARG_FILENAME, .arg_data = &host_file_number},
        {"headers", .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &unit.header_folders},
        {"tensor-api", .arg = G_OPTION_ARG_FILENAME, .arg_data = &unit.tensor_api_folder},
        {"casts-offsets", .arg = G_OPTION_ARG_NONE, .arg_data = &casts_offsets},
        {"counts-queues", .arg = G_OPTION_ARG_NONE, .arg_data = &counts_queues},
        {"announce-accesses", .arg = G_OPTION_ARG_NONE, .arg_data = &announces_accesses},
        {"watch-integers", .arg = G_OPTION_ARG_NONE, .arg_data = &watches_integers},
        {"keep-registers", .arg = G_OPTION_ARG_NONE, .arg_data = &keeps_registers},
        {"link", .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &linked_paths},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("INPUT OUTPUT");
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &argc, &argv, NULL) || argc != 3 || !build == !host_file_number) {
        fputs("aicsim-lower is a part of aicsim, which runs it when it compiles a kernel\n", stderr);
        return EXIT_FAILURE;
    }
    unit.casts_offsets = casts_offsets;
    unit.counts_queues = counts_queues;
    unit.watches_integers = watches_integers;
    if (keeps_registers) {
        keep_values_in_registers();
    }

    unit.module = read_module(argv[1]);
    for (char **path = linked_paths; path && *path; path++) {
        link_file(&unit, *path);
    }
    entries_read(&unit);
    if (build) {
        lower_for_core(&unit, build);
    } else {
        lower_for_host(&unit, host_file_number, announces_accesses);
    }
    char *message = NULL;
    if (!write_object(unit.module, argv[2], &message)) {
        fprintf(stderr, "cannot write %s: %s\n", argv[2], message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
