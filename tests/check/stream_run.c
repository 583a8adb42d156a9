// Stands in for the engine: issues each program in order, and holds a pipe behind a wait that nothing has set yet.
#include "tests/check/stream.h"

#include <criterion/criterion.h>
#include <string.h>

enum { GM_ADDRESS = 1 << 20, GM_REGION = 0, UB_REGION = 1 };

typedef struct {
    int steps[STREAM_MAX_STEPS]; // by position
    int length, issued;
    uint64_t first_sequence;
    bool has_begun;
} program_run;

typedef struct {
    const stream *source;
    isa_topology topology;
    isa_core_id cores[STREAM_MAX_PROGRAMS];
    checker *check;
    program_run programs[STREAM_MAX_PROGRAMS];
    bool is_done[STREAM_MAX_STEPS];
    int done_count;
    uint32_t sites[STREAM_MAX_STEPS];
    int step_of_sequence[STREAM_MAX_PROGRAMS][STREAM_MAX_STEPS]; // of each core
    isa_footprint footprint;
} stream_run;

// Each step has a line of its own, but for repeats of an earlier one.
static void resolve_step(void *context, const void *pc, GArray *frames)
{
    const stream *source = context;
    source_frame frame = {"/stream", "stream", "stream", .line = 1 + (int)((const stream_step *)pc - source->steps)};
    g_array_append_val(frames, frame);
}

static int core_of(const stream_run *run, int program)
{
    return program % run->topology.core_count;
}

static isa_instruction instruction_of(stream_run *run, int index)
{
    static const isa_form form = {.name = "step"};
    static const isa_behaviour behaviour = {0};
    const stream_step *step = &run->source->steps[index];
    isa_instruction made = {.form = &form,
                            .site = run->sites[index],
                            .kind = step->kind,
                            .pipe = step->pipe,
                            .sync = step->operands,
                            .behaviour = &behaviour};
    if (step->kind == ISA_CROSS_ARRIVE) {
        made.route = isa_route_arrival(&run->topology, core_of(run, step->program), step->operands.mode);
    }
    made.atomic.op = step->is_atomic ? ISA_ATOMIC_ADD : ISA_ATOMIC_NONE;
    made.decoding = step->is_muted ? 0 : step->repeat;
    run->footprint.box_count = 0;
    for (int i = 0; !step->is_muted && i < step->access_count; i++) {
        const stream_access *access = &step->accesses[i];
        bool in_gm = access->memory == ISA_GM;
        made.operands[made.operand_count++] = (isa_operand){.address = (in_gm ? GM_ADDRESS : 0) + access->first_byte,
                                                            .region = in_gm ? GM_REGION : UB_REGION,
                                                            .memory = access->memory,
                                                            .reads = !access->write,
                                                            .writes = access->write};
        isa_footprint_add_rows(&run->footprint, i, access->write, 0, access->run_bytes, access->rows,
                               access->stride_bytes);
    }
    return made;
}

static bool may_run(const stream_run *run, int index)
{
    const stream_step *step = &run->source->steps[index];
    bool waits = step->kind == ISA_WAIT_FLAG || step->kind == ISA_CROSS_WAIT;
    for (int i = 0; i < index; i++) {
        const stream_step *other = &run->source->steps[i];
        bool is_ahead = other->program == step->program && (other->pipe == step->pipe || step->kind == ISA_BARRIER_ALL);
        bool is_awaited = waits && other->sync == step->sync && other->kind != step->kind;
        if (!run->is_done[i] && (is_ahead || is_awaited)) {
            return false;
        }
    }
    return true;
}

static void execute(stream_run *run, int index)
{
    const stream_step *step = &run->source->steps[index];
    isa_instruction instruction = instruction_of(run, index);
    int core = core_of(run, step->program);
    uint64_t sequence = run->programs[step->program].first_sequence + step->position;
    run->step_of_sequence[core][sequence] = index;
    checker_execute(run->check, core, sequence, &instruction, &run->footprint, NULL);
    run->is_done[index] = true;
    run->done_count++;
}

static void release_held(stream_run *run, const program_run *program)
{
    for (int position = 0; position < program->issued; position++) {
        if (!run->is_done[program->steps[position]] && may_run(run, program->steps[position])) {
            execute(run, program->steps[position]);
            position = -1;
        }
    }
}

static bool begin(stream_run *run, int number)
{
    program_run *program = &run->programs[number];
    if (number >= run->topology.core_count) {
        const program_run *previous = program - run->topology.core_count;
        if (!previous->has_begun || previous->issued < previous->length) {
            return false;
        }
        program->first_sequence = previous->first_sequence + previous->length;
    }
    int core = core_of(run, number);
    checker_begin_block(run->check, core, run->topology.mixed ? run->topology.cores[core].ai_core : number);
    return program->has_begun = true;
}

static void issue_next(stream_run *run, int number)
{
    program_run *program = &run->programs[number];
    if ((!program->has_begun && !begin(run, number)) || program->issued == program->length) {
        return;
    }
    int index = program->steps[program->issued];
    if (may_run(run, index)) {
        program->issued++;
        execute(run, index);
        release_held(run, program);
    } else if (run->source->steps[index].pipe != ISA_PIPE_S) {
        isa_instruction instruction = instruction_of(run, index);
        checker_defer(run->check, core_of(run, number), program->first_sequence + program->issued++, &instruction);
    }
}

static void describe_cores(isa_topology *topology, isa_core_id *cores, stream_launch launch)
{
    static const int core_counts[] = {
        [ONE_CORE] = 1, [FOUR_BLOCKS_ON_TWO_CORES] = 2, [ONE_MIXED_BLOCK] = 3, [TWO_MIXED_BLOCKS] = 6};
    static const uint32_t block_counts[] = {
        [ONE_CORE] = 1, [FOUR_BLOCKS_ON_TWO_CORES] = 4, [ONE_MIXED_BLOCK] = 1, [TWO_MIXED_BLOCKS] = 2};
    topology->architecture = &isa_arch_2201;
    topology->cores = cores;
    topology->mixed = launch >= ONE_MIXED_BLOCK;
    topology->core_count = core_counts[launch];
    topology->blocks = block_counts[launch];
    for (int core = 0; core < topology->core_count; core++) {
        bool is_cube = topology->mixed && core % 3 == 0;
        cores[core] = (isa_core_id){.kind = is_cube ? ISA_AIC : ISA_AIV, .number = core, .ai_core = core / 3};
    }
}

static int step_at(const stream_run *run, const finding_location *location)
{
    return run->step_of_sequence[location->core][location->sequence];
}

static const stream_step *first_of_its_call(const stream *source, const stream_step *step)
{
    const stream_step *first = step->repeat != 0 ? source->steps : step;
    while (first->repeat != step->repeat) {
        first++;
    }
    return first;
}

static void read_verdict(const stream_run *run, const checker_setup *setup, stream_verdict *verdict)
{
    memset(verdict, 0, sizeof *verdict);
    for (int i = 0; i < findings_count(setup->findings); i++) {
        const finding *found = findings_at(setup->findings, i);
        if (found->kind == FINDING_RACE) {
            cr_assert(verdict->race_count < STREAM_MAX_STEPS && found->severity == SEVERITY_ERROR);
            verdict->races[verdict->race_count][0] = step_at(run, &found->locations[0]);
            verdict->races[verdict->race_count++][1] = step_at(run, &found->locations[1]);
        } else if (found->kind == FINDING_NEEDLESS_SYNC) {
            verdict->is_needless[run->source->steps[step_at(run, found->locations)].sync] = true;
        }
    }
}

void stream_check(const stream *steps, GRand *random, stream_verdict *verdict)
{
    g_autofree stream_run *run = g_new0(stream_run, 1);
    run->source = steps;
    describe_cores(&run->topology, run->cores, steps->launch);
    region buffers[] = {[GM_REGION] = {"tensor", ISA_GM, GM_ADDRESS, STREAM_MEMORY_BYTES, .starts_defined = true},
                        [UB_REGION] = {"array", ISA_UB, 0, STREAM_MEMORY_BYTES, .starts_defined = false}};
    checker_setup setup = {.topology = &run->topology,
                           .regions = &(region_table){.items = buffers, .count = 2, .tensor_count = 1},
                           .memory_bytes[ISA_UB] = STREAM_MEMORY_BYTES,
                           .sites = sites_create(resolve_step, (void *)steps)};
    setup.findings = findings_create(setup.sites);
    run->check = checker_create(&setup);
    for (int i = 0; i < steps->step_count; i++) {
        program_run *program = &run->programs[steps->steps[i].program];
        program->steps[steps->steps[i].position] = i;
        program->length++;
        run->sites[i] = sites_intern(setup.sites, SITE_NONE, first_of_its_call(steps, &steps->steps[i]));
    }
    while (run->done_count < steps->step_count) {
        int program = g_rand_int_range(random, 0, steps->program_count);
        for (int turn = g_rand_int_range(random, 1, 8); turn > 0; turn--) {
            issue_next(run, program);
        }
    }
    // A random stream breaks other rules too, and no sync is called needless beside an error.
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (kind != FINDING_RACE) {
            findings_silence(setup.findings, kind, NULL, 0);
        }
    }
    checker_finish(run->check, true);
    read_verdict(run, &setup, verdict);
    checker_destroy(run->check);
    findings_destroy(setup.findings);
    sites_destroy(setup.sites);
}
