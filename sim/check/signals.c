#include "sim/check/signals.h"

enum {
    LINE_BYTES = ISA_SCALAR_LINE_BYTES,
    // A kernel may store millions of small pieces that nobody polls, so the oldest are forgotten.
    KEPT_UNPOLLED_BLOCKS = 16384,
};

struct signal_table {
    token_pool tokens;
    GHashTable *by_block;     // what the stores to each 32 bytes of GM tell
    GQueue unpolled_blocks;   // their keys, oldest first
    GHashTable *polled_bytes; // by line, a bit for each byte
};

static void *key_of(uint64_t address, uint64_t unit_bytes)
{
    return GSIZE_TO_POINTER(address / unit_bytes);
}

signal_table *signals_create(const checker_setup *setup)
{
    signal_table *table = g_new0(signal_table, 1);
    token_pool_init(&table->tokens, setup->topology->core_count * STRAND_COUNT);
    table->by_block = g_hash_table_new(NULL, NULL);
    table->polled_bytes = g_hash_table_new(NULL, NULL);
    return table;
}

void signals_destroy(signal_table *table)
{
    token_pool_finish(&table->tokens);
    g_hash_table_unref(table->by_block);
    g_hash_table_unref(table->polled_bytes);
    g_queue_clear(&table->unpolled_blocks);
    g_free(table);
}

static uint64_t polled_in_line(const signal_table *table, uint64_t address)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(table->polled_bytes, key_of(address, LINE_BYTES)));
}

bool signals_are_polled(const signal_table *table, byte_range bytes)
{
    byte_box box = box_of_range(bytes.begin, bytes.end);
    for (uint64_t line = bytes.begin - bytes.begin % LINE_BYTES; line < bytes.end; line += LINE_BYTES) {
        uint64_t polled = polled_in_line(table, line);
        if (polled != 0 && (polled & box_mask(&box, line)) != 0) {
            return true;
        }
    }
    return false;
}

static void forget_oldest(signal_table *table)
{
    void *key = g_queue_pop_head(&table->unpolled_blocks);
    if (polled_in_line(table, GPOINTER_TO_SIZE(key) * ISA_BLOCK_BYTES) == 0) {
        token_release(&table->tokens, g_hash_table_lookup(table->by_block, key));
        g_hash_table_remove(table->by_block, key);
    }
}

void signals_publish(signal_table *table, core_order *order, const viewpoint *view, const touch *store)
{
    token *told = order_tell_by_store(order, view, &store->by, &table->tokens);
    const byte_box *box = &store->box;
    for (uint64_t block = box->begin - box->begin % ISA_BLOCK_BYTES; block < box->end; block += ISA_BLOCK_BYTES) {
        void *key = key_of(block, ISA_BLOCK_BYTES);
        token *earlier = g_hash_table_lookup(table->by_block, key);
        byte_box whole = box_of_range(block, block + ISA_BLOCK_BYTES);
        if (earlier == NULL) {
            g_hash_table_insert(table->by_block, key, token_create(&table->tokens, &told->known, NULL));
            g_queue_push_tail(&table->unpolled_blocks, key);
        } else if (store->by.atomic.op == ISA_ATOMIC_NONE && box_covers(box, &whole)) {
            knowledge_assign(&earlier->known, &told->known);
        } else {
            knowledge_join_part(&earlier->known, 0, &told->known, 0, told->known.width, NULL);
        }
    }
    token_release(&table->tokens, told);
    while (table->unpolled_blocks.length > KEPT_UNPOLLED_BLOCKS) {
        forget_oldest(table);
    }
}

void signals_poll(signal_table *table, core_order *order, const viewpoint *view, const isa_instruction *poll)
{
    uint64_t address = poll->operands[0].address;
    if (poll->signal != 0) {
        const token *told = g_hash_table_lookup(table->by_block, key_of(address, ISA_BLOCK_BYTES));
        if (told != NULL) {
            order_learn(order, view, told);
        }
        return;
    }
    byte_box box = box_of_range(address, address + poll->work.bytes);
    for (uint64_t line = address - address % LINE_BYTES; line < box.end; line += LINE_BYTES) {
        uint64_t polled = polled_in_line(table, line) | box_mask(&box, line);
        g_hash_table_insert(table->polled_bytes, key_of(line, LINE_BYTES), GSIZE_TO_POINTER(polled));
    }
}
