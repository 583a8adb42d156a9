// The flags that say "this buffer is free": set for every buffer before a loop, and taken down after it.
#ifndef SILICON_BUFFER_FLAGS_H
#define SILICON_BUFFER_FLAGS_H

#define RAISE_FLAGS(from, to, count)                                                                                   \
    for (uint32_t id = 0; id < (count); id++)                                                                          \
    asc_sync_notify(from, to, (event_t)id)

#define LOWER_FLAGS(from, to, count)                                                                                   \
    for (uint32_t id = 0; id < (count); id++)                                                                          \
    asc_sync_wait(from, to, (event_t)id)

#define HAND_OVER(from, to, id) (asc_sync_notify(from, to, id), asc_sync_wait(from, to, id))

#endif
