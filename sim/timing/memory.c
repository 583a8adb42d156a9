#include "sim/timing/memory.h"

#include <glib.h>
#include <math.h>

static const double load_memory_cycles = 2000;

void memory_init(memory_system *memory, const timing_constants *constants, l2_cache *l2, int core_count)
{
    const chip_hardware *hardware = &constants->hardware;
    *memory = (memory_system){
        .constants = constants,
        .l2 = l2,
        .l2_bytes_per_cycle = constants->value[L2_BYTES_PER_CYCLE] * hardware->cube_cores,
        .hbm_peak_bytes_per_cycle = hardware->hbm_peak_bytes_per_second / (hardware->clock_mhz * 1e6),
        .cycles_per_ns = hardware->clock_mhz / 1000,
    };
    channels_init(&memory->channels, constants, memory->hbm_peak_bytes_per_cycle, core_count);
    l2_begin_launch(l2);
}

// From 0 when idle to 1 when saturated. Queues build late, so it rises with the square of the load.
static double congestion(shared_server *server, double now_cycles)
{
    if (now_cycles > server->load_cycles) {
        server->load *= load_memory_cycles / (load_memory_cycles + now_cycles - server->load_cycles);
        server->load_cycles = now_cycles;
    }
    return MIN(1, server->load * server->load);
}

// Returns when the turn ends.
static double take_turn(shared_server *server, double start_cycles, double service_cycles)
{
    if (service_cycles == 0) {
        return start_cycles;
    }
    server->load += service_cycles / load_memory_cycles;
    server->free_cycles = MAX(server->free_cycles, start_cycles) + service_cycles;
    return server->free_cycles;
}

typedef struct {
    double channels; // that its rows reach
    double crowding; // 0 if that is as many as they could, and 1 if their pitch leads them all to one
} channel_use;

static channel_use channels_of(const gm_span *span, uint64_t channels)
{
    uint64_t pitch_bytes = span->stride_bytes[0];
    if (span->count[0] < 2 || pitch_bytes == 0 || pitch_bytes % L2_LINE_BYTES != 0) {
        return (channel_use){(double)channels, 0};
    }
    uint64_t pitch_lines = pitch_bytes / L2_LINE_BYTES;
    uint64_t channel_step = MIN(channels, pitch_lines & -pitch_lines);
    uint64_t row_lines = (span->run_bytes + L2_LINE_BYTES - 1) / L2_LINE_BYTES;
    uint64_t possible = MIN(channels, span->count[0] * row_lines);
    uint64_t reached = MIN(possible, row_lines * (channels / channel_step));
    return (channel_use){(double)reached, ((double)possible / (double)reached - 1) / (double)MAX(1, channels - 1)};
}

static double passes_of(const memory_system *memory, const gm_transfer *transfer)
{
    return transfer->access == L2_ATOMIC ? memory->constants->value[ATOMIC_SLOWDOWN] : 1;
}

static double l2_service_cycles(const memory_system *memory, const gm_transfer *transfer, const l2_traffic *traffic)
{
    const double *k = memory->constants->value;
    return passes_of(memory, transfer) * (double)traffic->sectors * L2_SECTOR_BYTES / memory->l2_bytes_per_cycle +
           (double)traffic->shared_hits * k[L2_SHARED_LINE_CYCLES];
}

static double hbm_service_cycles(const memory_system *memory, const gm_transfer *transfer, const l2_traffic *traffic,
                                 double crowded)
{
    const double *k = memory->constants->value;
    double read_share = k[transfer->core_kind == ISA_AIC ? HBM_CUBE_READ_SHARE : HBM_VECTOR_READ_SHARE];
    double read_bytes =
        (double)traffic->hbm_read_sectors * L2_SECTOR_BYTES + (double)traffic->ragged_misses * k[HBM_RAGGED_BYTES];
    double bytes = read_bytes / read_share * (1 + crowded * k[HBM_CROWDED_SHARE]) +
                   (double)traffic->hbm_write_sectors * L2_SECTOR_BYTES / k[HBM_WRITE_SHARE];
    return bytes / memory->hbm_peak_bytes_per_cycle +
           (double)traffic->shared_misses * k[HBM_SHARED_LINE_NS] * memory->cycles_per_ns;
}

// Returns when the transfer has had its turn in everything that it shares with other cores.
static double take_turns(memory_system *memory, const gm_transfer *transfer, const l2_traffic *traffic, double crowded)
{
    double start = transfer->start_cycles;
    double l2_turn = take_turn(&memory->l2_server, start, l2_service_cycles(memory, transfer, traffic));
    double hbm_turn = take_turn(&memory->hbm_server, start, hbm_service_cycles(memory, transfer, traffic, crowded));
    double pair_turn = start;
    if (transfer->access == L2_READ && transfer->core_kind == ISA_AIV) {
        double bytes_per_cycle = memory->constants->value[VECTOR_PAIR_BYTES_PER_CYCLE];
        pair_turn = take_turn(transfer->pair_port, start, (double)traffic->sectors * L2_SECTOR_BYTES / bytes_per_cycle);
    }
    return MAX(MAX(l2_turn, hbm_turn), pair_turn);
}

// What the requests of one transfer ask of their core.
typedef struct {
    double latency_cycles; // of the average one
    double tail_cycles;    // of the slowest, beyond that
    double windows;        // how many times they fill all the places for requests in flight
    double hold_cycles;    // how long they would hold all those places
} request_load;

static timing_constant window_of(const gm_transfer *transfer)
{
    if (transfer->core_kind == ISA_AIV) {
        return VECTOR_REQUESTS;
    }
    return transfer->access == L2_READ ? CUBE_REQUESTS : FIXPIPE_REQUESTS;
}

// The most bytes that it can have on their way from HBM.
static double most_miss_bytes(const double *k, const gm_transfer *transfer)
{
    if (transfer->core_kind == ISA_AIV) {
        return k[VECTOR_MISS_BYTES];
    }
    return transfer->nd_row_bytes != 0 ? k[ND2NZ_MISS_BYTES] : INFINITY;
}

static request_load load_of_requests(memory_system *memory, const gm_transfer *transfer, const l2_traffic *traffic)
{
    const double *k = memory->constants->value;
    double requests = (double)traffic->requests, hit_share = 1 - (double)traffic->missed_requests / requests;
    double slow_share = 1 - (hit_share > 0 && hit_share < 1 ? pow(hit_share, k[MISS_REACH]) : hit_share);
    double hit_cycles = transfer->latency_cycles * passes_of(memory, transfer) +
                        k[L2_LOADED_CYCLES] * congestion(&memory->l2_server, transfer->start_cycles);
    double hbm_congestion = congestion(&memory->hbm_server, transfer->start_cycles);
    double miss_ns = k[HBM_LATENCY_NS] + k[HBM_LOADED_NS] * hbm_congestion;
    request_load load = {
        .latency_cycles = hit_cycles + slow_share * miss_ns * memory->cycles_per_ns,
        .tail_cycles = slow_share * k[HBM_TAIL_NS] * hbm_congestion * memory->cycles_per_ns,
    };
    double places = k[window_of(transfer)];
    double slow_bytes = slow_share * (double)traffic->sectors * L2_SECTOR_BYTES;
    load.windows = MAX(requests / places, slow_bytes / most_miss_bytes(k, transfer));
    load.hold_cycles = load.windows * load.latency_cycles +
                       (double)traffic->ragged_requests * k[RAGGED_REQUESTS] * hit_cycles / places;
    return load;
}

// A conversion to or from NZ takes its rows one by one, so contiguous rows may be more ragged than L2 has seen.
static double conversion_cycles(const double *k, const gm_transfer *transfer, l2_traffic *traffic, double flow_cycles)
{
    l2_row_cuts cuts = l2_cut_rows(transfer->spans, transfer->nd_row_bytes);
    bool share_sectors = cuts.ragged_requests > traffic->ragged_requests && cuts.requests > traffic->requests;
    if (share_sectors) {
        traffic->missed_requests = traffic->missed_requests * cuts.requests / traffic->requests;
        traffic->requests = cuts.requests;
        traffic->ragged_requests = cuts.ragged_requests;
    }
    if (transfer->access == L2_READ) {
        double sharing_cycles = share_sectors ? (double)cuts.rows * k[ND2NZ_SHARED_SECTOR_CYCLES] : 0;
        return MAX(flow_cycles, (double)cuts.requests * k[ND2NZ_REQUEST_CYCLES]) + sharing_cycles;
    }
    // Short rows of whole sectors were measured to cross lines for nothing.
    bool pays = transfer->nd_row_bytes >= L2_LINE_BYTES || cuts.ragged_requests != 0;
    return flow_cycles + (pays ? (double)cuts.straddling_rows * k[FIXPIPE_STRADDLE_CYCLES] : 0);
}

static double port_cycles(const memory_system *memory, const gm_transfer *transfer, l2_traffic *traffic,
                          double channels)
{
    const double *k = memory->constants->value;
    double bytes = (double)traffic->sectors * L2_SECTOR_BYTES, cycles = bytes / transfer->bytes_per_cycle;
    if (transfer->nd_row_bytes != 0) {
        cycles = conversion_cycles(k, transfer, traffic, cycles);
    }
    return passes_of(memory, transfer) * MAX(cycles, bytes / (channels * k[L2_CHANNEL_BYTES_PER_CYCLE]));
}

transfer_time memory_serve(memory_system *memory, const gm_transfer *transfer)
{
    const double *k = memory->constants->value;
    request_window *window = transfer->window;
    bool reads = transfer->access == L2_READ;
    double start = transfer->start_cycles;
    l2_traffic traffic =
        l2_transfer(memory->l2, transfer->spans, transfer->span_count, transfer->access, transfer->core, start);
    channel_use use = channels_of(transfer->spans, (uint64_t)k[L2_CHANNELS]);
    double port = port_cycles(memory, transfer, &traffic, use.channels);
    request_load load = load_of_requests(memory, transfer, &traffic);
    double bytes = (double)traffic.sectors * L2_SECTOR_BYTES;
    memory->atomic_bytes += transfer->access == L2_ATOMIC ? bytes : 0;

    // Alone on the chip, it holds its pipe until its last request is out.
    double *answered = reads ? &window->reads_answered_cycles : &window->writes_answered_cycles;
    *answered = MAX(*answered, start) + load.hold_cycles;
    double last_request = *answered - start - load.latency_cycles + port / MAX(1, load.windows);
    double occupancy = MAX(MAX(port, transfer->least_cycles), last_request);
    if (!reads) {
        double alternating = bytes * window->read_byte_cycles * k[WRITE_YIELD_SHARE];
        occupancy += CLAMP(window->backed_up_until_cycles - start, 0, alternating);
    }

    // Other cores delay it, and its requests keep their places meanwhile.
    double turn = take_turns(memory, transfer, &traffic, use.crowding);
    if (reads) {
        double fetched_bytes = (double)traffic.hbm_read_sectors * L2_SECTOR_BYTES;
        double channel_turn = channels_serve(&memory->channels, transfer->core, fetched_bytes, occupancy);
        memory->crowded_cycles += MAX(0, channel_turn - MAX(turn, start + occupancy));
        turn = MAX(turn, channel_turn);
    }
    double delay = MAX(0, MAX(turn, traffic.arrival_cycles - load.latency_cycles) - start - occupancy);
    double stall = delay * MIN(1, load.windows);
    double end = start + occupancy + delay + load.latency_cycles;
    *answered += stall;
    occupancy = MAX(occupancy, last_request + stall);
    if (reads) {
        l2_end_read(memory->l2, end, traffic.missed_requests != 0 ? end : traffic.arrival_cycles);
        window->backed_up_until_cycles = start + last_request + stall - port;
        window->read_byte_cycles = occupancy / bytes;
    }
    return (transfer_time){occupancy, end + load.tail_cycles - start - occupancy, traffic};
}

double memory_scalar_miss_cycles(memory_system *memory, const gm_span *span, int core, double start_cycles)
{
    const double *k = memory->constants->value;
    bool missed = l2_transfer(memory->l2, span, 1, L2_READ, core, start_cycles).missed_requests != 0;
    return k[SCALAR_MISS_CYCLES] + (missed ? k[HBM_LATENCY_NS] * memory->cycles_per_ns : 0);
}
