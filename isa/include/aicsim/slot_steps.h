// What a queue tells the engine, which times its calls, follows each slot, and words the findings.
#ifndef AICSIM_SLOT_STEPS_H
#define AICSIM_SLOT_STEPS_H

typedef enum { AICSIM_SLOT_ALLOC = 1, AICSIM_SLOT_ENQUE, AICSIM_SLOT_DEQUE, AICSIM_SLOT_FREE } aicsim_slot_step;

// Those up to AICSIM_QUEUE_OTHER_PIPES end the launch.
typedef enum {
    AICSIM_QUEUE_WITHOUT_SLOTS,
    AICSIM_QUEUE_NO_FREE_SLOT,
    AICSIM_QUEUE_EMPTY,
    AICSIM_QUEUE_FULL,
    AICSIM_QUEUE_NO_SLOT,
    AICSIM_QUEUE_QUEUED_TWICE,
    AICSIM_QUEUE_OTHER_PIPES,
    AICSIM_QUEUE_FREED_ELSEWHERE,
    AICSIM_QUEUE_FREED_TWICE,
    AICSIM_QUEUE_FREED_EARLY,
    AICSIM_QUEUE_QUEUED_AFTER_FREE,
    AICSIM_QUEUE_LEFT_QUEUED,
} aicsim_queue_misuse;

#endif
