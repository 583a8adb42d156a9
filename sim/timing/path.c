#include "sim/timing/path.h"

enum { FIRST_CAPACITY = 1 << 10, LEAST_FOLD_COUNT = 1 << 16, PREFETCH_LINKS = 128 };

typedef enum { DEAD, PASSED, JOINT } link_role;

typedef struct {
    const path_link *links;
    uint8_t *roles;
    uint32_t *new_numbers;  // of joints
    double *account_cycles; // zero between stretches
    uint32_t *accounts;     // those of the present stretch
} folding;

void path_pool_init(path_pool *pool)
{
    *pool = (path_pool){g_new(path_link, FIRST_CAPACITY), 1, FIRST_CAPACITY, LEAST_FOLD_COUNT};
}

void path_pool_finish(path_pool *pool)
{
    g_free(pool->links);
}

void path_pool_grow(path_pool *pool)
{
    pool->capacity *= 2;
    pool->links = g_renew(path_link, pool->links, pool->capacity);
}

// A joint is where a live moment points, which is marked already, or where two live chains meet. Links point backwards,
// so one sweep finds them all, and reads the pool in order, which following each chain would not.
static void mark_chains(const folding *fold, uint32_t link_count)
{
    for (uint32_t link = link_count - 1; link > 0; link--) {
        __builtin_prefetch(&fold->links[link > PREFETCH_LINKS ? link - PREFETCH_LINKS : 0]);
        if (fold->roles[link] != DEAD) {
            uint8_t *earlier = &fold->roles[fold->links[link].previous];
            *earlier = *earlier == DEAD ? PASSED : JOINT;
        }
    }
}

// The joint itself stays, because each chain that passes it may leave it at another time.
static uint32_t fold_stretch(const folding *fold, uint32_t joint, path_pool *folded)
{
    uint32_t account_count = 0;
    const path_link *link = &fold->links[joint];
    for (; fold->roles[link->previous] != JOINT; link = &fold->links[link->previous]) {
        const path_link *earlier = &fold->links[link->previous];
        double cycles = link->from_cycles - earlier->from_cycles;
        if (fold->account_cycles[earlier->account] == 0 && cycles > 0) {
            fold->accounts[account_count++] = earlier->account;
        }
        fold->account_cycles[earlier->account] += cycles;
    }
    moment end = {link->from_cycles, fold->new_numbers[link->previous], 0};
    for (uint32_t i = 0; i < account_count; i++) {
        uint32_t account = fold->accounts[i];
        end.link = path_append(folded, end, account);
        end.cycles += fold->account_cycles[account];
        fold->account_cycles[account] = 0;
    }
    end.cycles = fold->links[joint].from_cycles;
    return path_append(folded, end, fold->links[joint].account);
}

void path_fold(path_pool *pool, const GPtrArray *live, uint32_t account_count)
{
    g_autofree uint8_t *roles = g_new0(uint8_t, pool->count);
    g_autofree uint32_t *new_numbers = g_new(uint32_t, pool->count);
    g_autofree double *account_cycles = g_new0(double, account_count);
    g_autofree uint32_t *accounts = g_new(uint32_t, account_count);
    const folding fold = {pool->links, roles, new_numbers, account_cycles, accounts};
    roles[0] = JOINT;
    new_numbers[0] = 0;
    for (guint i = 0; i < live->len; i++) {
        roles[((const moment *)live->pdata[i])->link] = JOINT;
    }
    mark_chains(&fold, pool->count);

    path_pool folded;
    path_pool_init(&folded);
    for (const uint8_t *role = roles + 1; (role = memchr(role, JOINT, roles + pool->count - role)); role++) {
        new_numbers[role - roles] = fold_stretch(&fold, (uint32_t)(role - roles), &folded);
    }
    for (guint i = 0; i < live->len; i++) {
        moment *kept = live->pdata[i];
        kept->link = new_numbers[kept->link];
    }
    // Folding never lengthens a chain, so the result fits.
    memcpy(pool->links + 1, folded.links + 1, (folded.count - 1) * sizeof(path_link));
    pool->count = folded.count;
    pool->fold_at = MAX(LEAST_FOLD_COUNT, 16 * (folded.count + live->len));
    path_pool_finish(&folded);
}

double path_sum(const path_pool *pool, moment end, double *account_cycles)
{
    double until_cycles = end.cycles;
    for (uint32_t number = end.link; number != 0; number = pool->links[number].previous) {
        const path_link *link = &pool->links[number];
        account_cycles[link->account] += MAX(0, until_cycles - link->from_cycles);
        until_cycles = link->from_cycles;
    }
    return until_cycles;
}
