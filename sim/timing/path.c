#include "sim/timing/path.h"

enum { FIRST_CAPACITY = 1 << 10, LEAST_FOLD_COUNT = 1 << 16 };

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

// A joint is where a live moment points or where two live chains meet.
static void mark_chain(const folding *fold, uint32_t end)
{
    uint32_t link = end;
    while (fold->roles[link] == DEAD) {
        fold->roles[link] = PASSED;
        link = fold->links[link].previous;
    }
    fold->roles[link] = JOINT;
    fold->roles[end] = JOINT;
}

static uint32_t fold_stretch(const folding *fold, uint32_t joint, path_pool *folded)
{
    uint32_t account_count = 0;
    uint32_t link = joint;
    do {
        const path_link *old = &fold->links[link];
        if (fold->account_cycles[old->account] == 0 && old->cycles > 0) {
            fold->accounts[account_count++] = old->account;
        }
        fold->account_cycles[old->account] += old->cycles;
        link = old->previous;
    } while (fold->roles[link] != JOINT);

    uint32_t end = fold->new_numbers[link];
    for (uint32_t i = 0; i < account_count; i++) {
        uint32_t account = fold->accounts[i];
        end = path_append(folded, end, account, fold->account_cycles[account]);
        fold->account_cycles[account] = 0;
    }
    return end;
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
        mark_chain(&fold, ((const moment *)live->pdata[i])->link);
    }

    path_pool folded;
    path_pool_init(&folded);
    for (uint32_t link = 1; link < pool->count; link++) {
        if (roles[link] == JOINT) {
            new_numbers[link] = fold_stretch(&fold, link, &folded);
        }
    }
    for (guint i = 0; i < live->len; i++) {
        moment *kept = live->pdata[i];
        kept->link = new_numbers[kept->link];
    }
    // Folding never lengthens a chain, so the result fits.
    memcpy(pool->links + 1, folded.links + 1, (folded.count - 1) * sizeof(path_link));
    pool->count = folded.count;
    pool->fold_at = MAX(LEAST_FOLD_COUNT, 8 * (folded.count + live->len));
    path_pool_finish(&folded);
}

void path_sum(const path_pool *pool, moment end, double *account_cycles)
{
    for (uint32_t link = end.link; link != 0; link = pool->links[link].previous) {
        account_cycles[pool->links[link].account] += pool->links[link].cycles;
    }
}
