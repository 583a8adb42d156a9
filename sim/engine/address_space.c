#include "sim/engine/address_space.h"

#include <errno.h>
#include <stddef.h>
#include <sys/mman.h>

void *address_space_claim(uint64_t first, uint64_t step_bytes, uint64_t end, uint64_t size_bytes)
{
    for (uint64_t address = first; address < end && size_bytes <= end - address; address += step_bytes) {
        void *mapped = mmap(host_pointer(address), size_bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
        if (mapped == host_pointer(address)) {
            return mapped;
        }
        if (mapped != MAP_FAILED) {
            munmap(mapped, size_bytes); // the address was taken as a mere hint
        } else if (errno != EEXIST) {
            break;
        }
    }
    return NULL;
}
