#include "sim/timing/memory.h"

#include <glib.h>

// Consecutive lines go to consecutive channels, as far as a pitch is concerned.
enum { CHANNELS = 32 };

static const double load_memory_cycles = 2000;

void memory_init(memory_system *memory, const timing_constants *constants, l2_cache *l2)
{
    const chip_hardware *hardware = &constants->hardware;
    *memory = (memory_system){
        .constants = constants,
        .l2 = l2,
        .l2_bytes_per_cycle = constants->value[L2_BYTES_PER_CYCLE] * hardware->cube_cores,
        .hbm_peak_bytes_per_cycle = hardware->hbm_peak_bytes_per_second / (hardware->clock_mhz * 1e6),
        .cycles_per_ns = hardware->clock_mhz / 1000,
    };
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

// 0 if the rows reach as many channels as they could, and 1 if their pitch leads them all to one.
static double crowding(const gm_span *span)
{
    uint64_t pitch_bytes = span->stride_bytes[0];
    if (span->count[0] < 2 || pitch_bytes == 0 || pitch_bytes % L2_LINE_BYTES != 0) {
        return 0;
    }
    uint64_t pitch_lines = pitch_bytes / L2_LINE_BYTES;
    uint64_t channel_step = MIN(CHANNELS, pitch_lines & -pitch_lines);
    uint64_t row_lines = (span->run_bytes + L2_LINE_BYTES - 1) / L2_LINE_BYTES;
    uint64_t possible = MIN(CHANNELS, span->count[0] * row_lines);
    uint64_t reached = MIN(possible, row_lines * (CHANNELS / channel_step));
    return ((double)possible / (double)reached - 1) / (CHANNELS - 1);
}

static double l2_service_cycles(const memory_system *memory, const gm_transfer *transfer, const l2_traffic *traffic)
{
    const double *k = memory->constants->value;
    double fetched = transfer->access == L2_READ ? (double)traffic->missed_sectors : 0;
    double sectors = (double)traffic->sectors - fetched + fetched * k[L2_FILL_WEIGHT];
    double passes = transfer->access == L2_ATOMIC ? k[ATOMIC_SLOWDOWN] : 1;
    return passes * sectors * L2_SECTOR_BYTES / memory->l2_bytes_per_cycle +
           (double)traffic->shared_hits * k[L2_SHARED_LINE_CYCLES];
}

static double hbm_service_cycles(const memory_system *memory, const gm_transfer *transfer, const l2_traffic *traffic,
                                 double crowded)
{
    const double *k = memory->constants->value;
    double read_share = k[transfer->core_kind == ISA_AIC ? HBM_CUBE_READ_SHARE : HBM_VECTOR_READ_SHARE];
    double sectors = (double)traffic->hbm_read_sectors / read_share * (1 + crowded * k[HBM_CROWDED_SHARE]) +
                     (double)traffic->hbm_write_sectors / k[HBM_WRITE_SHARE];
    return sectors * L2_SECTOR_BYTES / memory->hbm_peak_bytes_per_cycle +
           (double)traffic->shared_misses * k[HBM_SHARED_LINE_NS] * memory->cycles_per_ns;
}

// Returns when the last request is answered. Requests of the other direction alternate with these while both last.
static double hold_window(const gm_transfer *transfer, double requests, double hold_cycles)
{
    request_window *window = transfer->window;
    int own = transfer->access != L2_READ;
    int other = !own;
    double begin_cycles = MAX(window->free_cycles[own], transfer->start_cycles);
    double alternating_cycles = requests * window->request_cycles[other];
    double delay_cycles = CLAMP(window->free_cycles[other] - begin_cycles, 0, alternating_cycles);
    if (delay_cycles > 0) {
        window->free_cycles[other] += hold_cycles * delay_cycles / alternating_cycles;
    }
    window->request_cycles[own] = hold_cycles / requests;
    window->free_cycles[own] = begin_cycles + hold_cycles + delay_cycles;
    return window->free_cycles[own];
}

transfer_time memory_serve(memory_system *memory, const gm_transfer *transfer)
{
    const double *k = memory->constants->value;
    double start = transfer->start_cycles;
    l2_traffic traffic =
        l2_transfer(memory->l2, transfer->spans, transfer->span_count, transfer->access, transfer->core, start);
    double requests = (double)traffic.requests;
    double crowded = crowding(transfer->spans);

    double hit_latency = transfer->latency_cycles + k[L2_LOADED_CYCLES] * congestion(&memory->l2_server, start);
    double miss_ns = k[HBM_LATENCY_NS] + k[HBM_LOADED_NS] * congestion(&memory->hbm_server, start);
    double latency = hit_latency + (double)traffic.missed_requests / requests * miss_ns * memory->cycles_per_ns;

    double port = (double)traffic.sectors * L2_SECTOR_BYTES / transfer->bytes_per_cycle +
                  (double)traffic.lines * crowded * k[L2_CROWDED_LINE_CYCLES];
    double places = k[transfer->core_kind == ISA_AIC ? CUBE_REQUESTS : VECTOR_REQUESTS];
    double hold = (requests * latency + (double)traffic.ragged_requests * k[RAGGED_REQUESTS] * hit_latency) / places;
    double answered = hold_window(transfer, requests, hold);
    double last_request = answered - latency + port * MIN(1, places / requests);
    double occupancy = MAX(MAX(port, transfer->least_cycles), last_request - start);

    double l2_turn = take_turn(&memory->l2_server, start, l2_service_cycles(memory, transfer, &traffic));
    double hbm_turn = take_turn(&memory->hbm_server, start, hbm_service_cycles(memory, transfer, &traffic, crowded));
    double held_until = MAX(MAX(l2_turn, hbm_turn), traffic.arrival_cycles - latency);
    double delay = MAX(0, held_until - start - occupancy);
    if (transfer->access == L2_READ) {
        double end = start + occupancy + delay + latency;
        l2_end_read(memory->l2, end, traffic.missed_requests != 0 ? end : traffic.arrival_cycles);
    }
    // A delayed transfer holds up its pipe as far as it fills the window.
    double stall = delay * MIN(1, requests / places);
    return (transfer_time){occupancy + stall, latency + delay - stall, traffic};
}

double memory_scalar_miss_cycles(memory_system *memory, const gm_span *span, int core, double start_cycles)
{
    const double *k = memory->constants->value;
    bool missed = l2_transfer(memory->l2, span, 1, L2_READ, core, start_cycles).missed_requests != 0;
    return k[READ_LATENCY_CYCLES] + (missed ? k[HBM_LATENCY_NS] * memory->cycles_per_ns : 0);
}
