// -fsanitize=thread turns atomic operations into calls. The C++ library uses them, in host code and in guards of
// statics.
#include <stdbool.h>
#include <stdint.h>

#define UPDATE(bits, operation, builtin)                                                                               \
    uint##bits##_t __tsan_atomic##bits##_##operation(volatile uint##bits##_t *address, uint##bits##_t value)           \
    {                                                                                                                  \
        return builtin(address, value, __ATOMIC_SEQ_CST);                                                              \
    }
#define COMPARE_EXCHANGE(bits, strength)                                                                               \
    bool __tsan_atomic##bits##_compare_exchange_##strength(volatile uint##bits##_t *address, uint##bits##_t *expected, \
                                                           uint##bits##_t value)                                       \
    {                                                                                                                  \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);       \
    }
#define ATOMICS(bits)                                                                                                  \
    UPDATE(bits, store, __atomic_exchange_n)                                                                           \
    UPDATE(bits, exchange, __atomic_exchange_n)                                                                        \
    UPDATE(bits, fetch_add, __atomic_fetch_add)                                                                        \
    UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                                        \
    UPDATE(bits, fetch_and, __atomic_fetch_and)                                                                        \
    UPDATE(bits, fetch_or, __atomic_fetch_or)                                                                          \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                                        \
    COMPARE_EXCHANGE(bits, strong)                                                                                     \
    COMPARE_EXCHANGE(bits, weak)                                                                                       \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *address)                                  \
    {                                                                                                                  \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                                             \
    }                                                                                                                  \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(volatile uint##bits##_t *address,                        \
                                                              uint##bits##_t expected, uint##bits##_t value)           \
    {                                                                                                                  \
        return __sync_val_compare_and_swap(address, expected, value);                                                  \
    }

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

void __tsan_atomic_thread_fence(void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(void)
{
}
