// Faults that the public reports do not cover: the kernel, then the kind, the severity and a part of the message.
#define FAULTS(FAULT)                                                                                                  \
    FAULT(cores_overlap, "race", "error", "write after write (WAW): asc_copy_ub2gm in block")                          \
    FAULT(only_last_block_races, "race", "error", "(RAW): asc_copy_ub2gm on PIPE_MTE3")                                \
    FAULT(arrival_on_wrong_pipe, "race", "error", "asc_copy_ub2gm in block 0 on aiv(0)")                               \
    FAULT(scalar_store_unordered, "race", "error", "while the scalar code may still be writing")                       \
    FAULT(scalar_read_of_gm, "race", "error", "the scalar code reads bytes 0 to 3 of y")                               \
    FAULT(plain_then_atomic, "race", "error", "atomically updates")                                                    \
    FAULT(small_mmads, "race", "error", "while asc_mmad on PIPE_M may still be writing")                               \
    FAULT(result_not_ready, "race", "error", "reads a result while")                                                   \
    FAULT(long_vector_chain, "race", "warning", "is disputed")                                                         \
    FAULT(compare_register, "race", "warning", "reads the compare register")                                           \
    FAULT(no_back_pressure, "flag", "error", "can overflow")                                                           \
    FAULT(illegal_flag, "flag", "error", "a vector core has no PIPE_MTE1")                                             \
    FAULT(crossed_cores, "deadlock", "error", "it lacks aiv(0) and aiv(1) (sent 0, stuck)")                            \
    FAULT(unit_flag_never_raised, "deadlock", "error", "waits for the unit flags")                                     \
    FAULT(scalar_reads_garbage, "uninitialized", "error", "the scalar code reads undefined bytes 160 to 163 of sums")  \
    FAULT(select_takes_garbage, "uninitialized", "error", "they come from bytes 160 to 255 of partial")                \
    FAULT(garbage_through_gm, "uninitialized", "error", "they come from bytes 32 to 255 of tile")                      \
    FAULT(add_to_uncleared, "uninitialized", "error", "atomically updated them")                                       \
    FAULT(count_in_mask, "state", "warning", "left its count in the mask")                                             \
    FAULT(left_atomic, "state", "warning", "stores to GM are left atomic")                                             \
    FAULT(left_masked, "state", "note", "the vector mask is left changed")                                             \
    FAULT(stale_line, "coherence", "error", "may read old values")                                                     \
    FAULT(copy_into_dirty_line, "coherence", "error", "the scalar code and a copy write to one 64-byte cache line")    \
    FAULT(needless_flag, "needless-sync", "note", "this PIPE_V to PIPE_MTE2 flag ordered nothing")                     \
    FAULT(needless_twin, "needless-sync", "note", "this barrier at the end of asc_copy_gm2ub_sync ordered nothing")    \
    FAULT(needless_fence, "needless-sync", "note", "this asc_sync_mte3 ordered nothing")

#define NUMBER_FAULT(name, ...) FAULT_##name,
enum { FAULTS(NUMBER_FAULT) };
