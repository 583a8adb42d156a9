#include "tests/timing/script.h"

#include "aicsim/platform.h"

enum { BATCH_LINES = 100 };

script *script_create(int cube_cores, int vector_cores)
{
    script *s = g_new0(script, 1);
    s->platform = aicsim_platform_open("Ascend910B1", NULL);
    cr_assert_not_null(s->platform);
    s->rounds = 1;
    s->core_count = cube_cores + vector_cores;
    for (int i = 0; i < s->core_count; i++) {
        int number = i < cube_cores ? i : i - cube_cores;
        s->cores[i] = i < cube_cores ? (isa_core_id){ISA_AIC, number, number, 0}
                                     : (isa_core_id){ISA_AIV, number, number / 2, number % 2};
        s->lines[i] = g_array_new(false, true, sizeof(script_line));
        s->events[i] = g_array_new(false, true, sizeof(clock_event));
    }
    set_constant(s, "l2_loaded_cycles", 0);
    set_constant(s, "hbm_loaded_ns", 0);
    set_constant(s, "hbm_tail_ns", 0);
    return s;
}

void script_destroy(script *s)
{
    for (int i = 0; i < s->core_count; i++) {
        g_array_unref(s->lines[i]);
        g_array_unref(s->events[i]);
    }
    timing_totals_destroy(s->totals);
    clock_destroy(s->clock);
    timing_model_destroy(s->model);
    aicsim_platform_destroy(s->platform);
    g_free(s);
}

double constant(const script *s, const char *name)
{
    const chip_constant *found = chip_find_constant(s->platform, name);
    cr_assert_not_null(found, "no constant %s", name);
    return found->value;
}

void set_constant(script *s, const char *name, double value)
{
    cr_assert_not_null(chip_find_constant(s->platform, name), "no constant %s", name);
    cr_assert(aicsim_platform_set_timing(s->platform, name, value, "measured", "set by a test", NULL));
}

script_line *add_line(script *s, isa_kind kind, isa_pipe pipe)
{
    static const isa_form call = {.name = "asc_test"};
    GArray *lines = s->lines[s->core];
    script_line line = {.instruction = {.form = &call, .site = lines->len + 1, .kind = kind, .pipe = pipe}};
    g_array_append_val(lines, line);
    return &g_array_index(lines, script_line, lines->len - 1);
}

script_line *compute(script *s, isa_pipe pipe, const char *rate, uint64_t steps)
{
    script_line *line = add_line(s, ISA_DATA, pipe);
    line->instruction.work = (isa_work){.rate = rate, .steps = steps};
    return line;
}

static script_line *transfer(script *s, isa_pipe pipe, isa_memory memory, uint64_t address, isa_box box)
{
    script_line *line = add_line(s, ISA_DATA, pipe);
    isa_instruction *instruction = &line->instruction;
    instruction->operand_count = 2;
    instruction->operands[0] = (isa_operand){
        .address = address,
        .region = address >= BYPASSED,
        .memory = ISA_GM,
        .reads = !box.write,
        .writes = box.write,
    };
    instruction->operands[1] = (isa_operand){.region = -1, .memory = memory, .reads = box.write, .writes = !box.write};
    instruction->work.bytes = box.run_bytes * box.count[0];
    line->box = box;
    return line;
}

script_line *load(script *s, isa_memory to, uint64_t address, uint64_t run_bytes, uint32_t rows, uint64_t pitch_bytes)
{
    isa_box box = {.run_bytes = run_bytes, .stride_bytes = {pitch_bytes}, .count = {rows, 1, 1}};
    return transfer(s, ISA_PIPE_MTE2, to, address, box);
}

script_line *store(script *s, isa_memory from, uint64_t address, uint64_t size_bytes)
{
    isa_box box = {.run_bytes = size_bytes, .count = {1, 1, 1}, .write = true};
    script_line *line = transfer(s, from == ISA_L0C ? ISA_PIPE_FIX : ISA_PIPE_MTE3, from, address, box);
    line->instruction.work.rate = from == ISA_L0C ? "fixpipe" : NULL;
    return line;
}

void set_flag(script *s, isa_pipe source, isa_pipe target, int id)
{
    add_line(s, ISA_SET_FLAG, source)->instruction.sync = (isa_sync){.source = source, .target = target, .id = id};
}

void wait_flag(script *s, isa_pipe source, isa_pipe target, int id)
{
    add_line(s, ISA_WAIT_FLAG, target)->instruction.sync = (isa_sync){.source = source, .target = target, .id = id};
}

void hand_over(script *s, isa_pipe source, isa_pipe target, int id)
{
    set_flag(s, source, target, id);
    wait_flag(s, source, target, id);
}

void arrive(script *s, isa_pipe pipe, isa_cross_mode mode, int id)
{
    add_line(s, ISA_CROSS_ARRIVE, pipe)->instruction.sync = (isa_sync){.id = id, .mode = mode};
}

void wait_cross(script *s, int id)
{
    add_line(s, ISA_CROSS_WAIT, ISA_PIPE_S)->instruction.sync.id = id;
}

void think(script *s, uint32_t cycles)
{
    isa_instruction *instruction = &add_line(s, ISA_SCALAR, ISA_PIPE_S)->instruction;
    instruction->form = NULL;
    instruction->work.scalar_cycles = cycles;
}

static clock_feed_status feed(void *context, int core)
{
    static isa_footprint footprint;
    script *s = context;
    const GArray *lines = s->lines[core];
    uint64_t total = (uint64_t)lines->len * (uint64_t)s->rounds;
    for (int i = 0; i < BATCH_LINES && s->fed[core] < total; i++) {
        const script_line *line = &g_array_index(lines, script_line, s->fed[core]++ % lines->len);
        footprint.box_count = 0;
        if (line->box.run_bytes != 0) {
            isa_footprint_add(&footprint, line->box);
        }
        isa_instruction instruction = line->instruction;
        if (instruction.kind == ISA_CROSS_ARRIVE) {
            const isa_topology topology = {.cores = s->cores, .core_count = s->core_count};
            instruction.route = isa_route_arrival(&topology, core, instruction.sync.mode);
        }
        clock_push(s->clock, core, &instruction, &footprint);
    }
    return s->fed[core] < total ? FEED_MORE : FEED_DONE;
}

static void keep_event(void *context, const clock_event *event)
{
    GArray *events = ((script *)context)->events[event->core];
    if (event->sequence >= events->len) {
        g_array_set_size(events, (guint)event->sequence + 1);
    }
    g_array_index(events, clock_event, event->sequence) = *event;
}

double script_run(script *s)
{
    static region tensors[] = {
        {.name = "cached", .address = CACHED, .size_bytes = SCRIPT_TENSOR_BYTES},
        {.name = "bypassed", .address = BYPASSED, .size_bytes = SCRIPT_TENSOR_BYTES, .bypasses_l2 = true},
    };
    const region_table regions = {tensors, 2, 2};
    const isa_topology topology = {.cores = s->cores, .core_count = s->core_count};
    if (s->model == NULL) {
        char *error = NULL;
        s->model = timing_model_create(s->platform, &error);
        cr_assert_not_null(s->model, "%s", error);
    }
    timing_totals_destroy(s->totals);
    clock_destroy(s->clock);
    memset(s->fed, 0, sizeof s->fed);
    s->clock = clock_create(
        &(clock_setup){s->model, &topology, &regions, s->warm, feed, s, s->drops_events ? NULL : keep_event, s});
    clock_run(s->clock);
    s->totals = clock_take_totals(s->clock);
    return s->totals->task_cycles - s->totals->cores[0].start_cycles;
}

const clock_event *event_at(const script *s, int core, int line)
{
    cr_assert_lt((guint)line, s->events[core]->len);
    return &g_array_index(s->events[core], clock_event, line);
}

double duration_of(const script *s, int core, int line)
{
    return event_at(s, core, line)->end_cycles - event_at(s, core, line)->start_cycles;
}
