// The on-chip memories, and the pointers into them.
//
// Each buffer has a window of host addresses, and its pointers are the window's start plus their address on the chip.
// So a pointer names its buffer even when it has run into the next one. Window 0 serves plain offsets. When scalar code
// goes through a UB window, the running core's UB is mapped there, so buffers that overlap on the chip alias here too.
#include "sim/base/error.h"
#include "sim/engine/address_space.h"
#include "sim/engine/state.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WINDOW_BYTES (UINT64_C(32) << 20)
#define SPACE_BYTES (WINDOW_BYTES * MAX_WINDOWS)
// Keeps the windows' base a multiple of 2^32, so that a pointer cut to 32 bits, as on the card, still means the same.
#define CLAIM_OFFSET_BYTES (UINT64_C(1) << 32)
enum { MAPPING_BYTES = 64 << 10, HOST_PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

static uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

static uint64_t mapped_ub_bytes(const engine *launch)
{
    return round_up(launch->setup.memory_bytes[ISA_UB] + 1, MAPPING_BYTES);
}

static uint64_t arena_part_bytes(const engine *launch, isa_memory memory)
{
    return round_up(launch->setup.memory_bytes[memory], HOST_PAGE_BYTES);
}

static uint64_t arena_bytes(const engine *launch)
{
    uint64_t core_bytes = 0;
    for (isa_memory memory = ISA_UB; memory < ISA_MEMORY_COUNT; memory++) {
        core_bytes += memory == ISA_UB ? 0 : arena_part_bytes(launch, memory);
    }
    return round_up(core_bytes * launch->setup.topology->core_count, HUGE_PAGE_BYTES);
}

bool local_open(engine *launch, char **error)
{
    local_space *local = &launch->local;
    buffers_open(launch);
    local->ub_file = memfd_create("aicsim-ub", MFD_CLOEXEC);
    for (isa_memory memory = ISA_UB; memory < ISA_MEMORY_COUNT; memory++) {
        if (launch->setup.memory_bytes[memory] >= WINDOW_BYTES / 2) {
            return fail(error, "%s is too large to simulate: the limit is 16 MiB", isa_memory_name(memory));
        }
    }
    local->claim = address_space_claim(ADDRESS_SPACE_LOCAL_BEGIN, 2 * SPACE_BYTES, ADDRESS_SPACE_END, 1);
    local->base = (uintptr_t)local->claim + CLAIM_OFFSET_BYTES;
    off_t file_bytes = (off_t)mapped_ub_bytes(launch) * launch->setup.topology->core_count;
    if (!local->claim || local->ub_file < 0 || ftruncate(local->ub_file, file_bytes) != 0) {
        return fail(error, "the host has no room for the on-chip memories: %s", g_strerror(errno));
    }
    return true;
}

void local_close(engine *launch)
{
    local_space *local = &launch->local;
    for (int position = 0; position < launch->setup.topology->core_count; position++) {
        if (launch->cores[position].memory[ISA_UB]) {
            munmap(launch->cores[position].memory[ISA_UB], mapped_ub_bytes(launch));
        }
    }
    if (local->arena) {
        munmap(local->arena, arena_bytes(launch));
    }
    for (int window = 0; window < MAX_WINDOWS; window++) {
        if (local->mapped_for[window]) {
            munmap(host_pointer(local->base + window * WINDOW_BYTES), mapped_ub_bytes(launch));
        }
    }
    if (local->claim) {
        munmap(local->claim, 1);
    }
    if (local->ub_file >= 0) {
        close(local->ub_file);
    }
    buffers_close(launch);
}

static uint8_t *checked_mapping(core *self, isa_memory memory, void *bytes)
{
    if (bytes == MAP_FAILED) {
        report_and_stop(self, (finding){FINDING_CRASH, .rule = "host-memory"}, "the host has no memory left for %s",
                        isa_memory_name(memory));
    }
    return bytes;
}

static uint8_t *map_ub(core *self, void *address, int flags)
{
    uint64_t size_bytes = mapped_ub_bytes(self->launch);
    return checked_mapping(self, ISA_UB,
                           mmap(address, size_bytes, PROT_READ | PROT_WRITE, flags | MAP_SHARED,
                                self->launch->local.ub_file, (off_t)size_bytes * self->position));
}

// Huge pages cost fewer faults, and spread the memories evenly over the host's cache.
static uint8_t *take_from_arena(core *self, isa_memory memory)
{
    local_space *local = &self->launch->local;
    if (!local->arena) {
        uint64_t size_bytes = arena_bytes(self->launch);
        local->arena = checked_mapping(
            self, memory,
            mmap(NULL, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
        madvise(local->arena, size_bytes, MADV_HUGEPAGE);
    }
    uint8_t *bytes = local->arena + local->arena_used_bytes;
    local->arena_used_bytes += arena_part_bytes(self->launch, memory);
    return bytes;
}

uint8_t *local_bytes(core *self, isa_memory memory)
{
    if (!self->memory[memory]) {
        self->memory[memory] = memory == ISA_UB ? map_ub(self, NULL, 0) : take_from_arena(self, memory);
        madvise(self->memory[memory], self->launch->setup.memory_bytes[memory], MADV_POPULATE_WRITE);
        memset(self->memory[memory], POISON_BYTE, self->launch->setup.memory_bytes[memory]);
    }
    return self->memory[memory];
}

static int window_of(const engine *launch, int position)
{
    return position < 0 || region_at(launch, position)->unnamed ? 0 : position - launch->setup.regions->tensor_count;
}

uint64_t local_pointer(const engine *launch, int position, uint64_t address)
{
    return launch->local.base + window_of(launch, position) * WINDOW_BYTES + address;
}

bool local_split(const engine *launch, uint64_t pointer, int *position, int64_t *address)
{
    bool is_cut_short = pointer + WINDOW_BYTES / 2 <= UINT32_MAX;
    uint64_t relative = is_cut_short ? pointer : pointer - launch->local.base;
    uint64_t window = (relative + WINDOW_BYTES / 2) / WINDOW_BYTES;
    const region_table *regions = launch->setup.regions;
    if (window >= (uint64_t)(regions->count - regions->tensor_count)) {
        return false;
    }
    *position = window == 0 ? -1 : regions->tensor_count + (int)window;
    *address = (int64_t)(relative - window * WINDOW_BYTES);
    if (window > 0 && region_at(launch, *position)->unnamed) {
        *position = -1;
        *address = (int64_t)relative;
    }
    return true;
}

static void map_window(core *self, int window)
{
    local_space *local = &self->launch->local;
    if (local->mapped_for[window] != self) {
        map_ub(self, host_pointer(local->base + window * WINDOW_BYTES), MAP_FIXED);
        local->mapped_for[window] = self;
    }
}

void local_expose(core *self, int position)
{
    int window = window_of(self->launch, position);
    if (self->launch->local.mapped_for[window] != self) {
        local_bytes(self, ISA_UB);
        map_window(self, window);
        g_array_append_val(self->windows, window);
    }
}

// A copy announces its source and its target before it moves either, and may have paused in between.
void local_expose_again(core *self)
{
    for (guint i = 0; i < self->windows->len; i++) {
        map_window(self, g_array_index(self->windows, int, i));
    }
}
