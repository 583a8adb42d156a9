// Correct kernels, in styles that the bundled ones do not use.
#define STYLES(STYLE)                                                                                                  \
    STYLE(ping_pong)                                                                                                   \
    STYLE(waits_before_sets)                                                                                           \
    STYLE(copy_fences)                                                                                                 \
    STYLE(ragged_softmax)                                                                                              \
    STYLE(select_drops_garbage)                                                                                        \
    STYLE(select_by_short_mask)                                                                                        \
    STYLE(gather_from_padded_rows)                                                                                     \
    STYLE(transpose_with_padding)                                                                                      \
    STYLE(pad_value)                                                                                                   \
    STYLE(scalar_in_ub)                                                                                                \
    STYLE(reduction_result)                                                                                            \
    STYLE(read_back)                                                                                                   \
    STYLE(scalar_hand_over)                                                                                            \
    STYLE(clear_then_add_atomically)                                                                                   \
    STYLE(one_id_for_every_barrier)                                                                                    \
    STYLE(swap_between_vector_cores)                                                                                   \
    STYLE(unit_flags)                                                                                                  \
    STYLE(ragged_product)

#define NUMBER_STYLE(name) STYLE_##name,
enum { STYLES(NUMBER_STYLE) };
