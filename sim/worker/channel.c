#include "sim/worker/channel.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    uint64_t kind, size_bytes;
} message_header;

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} descriptor_slot;

void channel_message_clear(channel_message *message)
{
    if (message->bytes && message->descriptor >= 0) {
        close(message->descriptor);
    }
    g_free(message->bytes);
}

static bool send_all(int channel, const char *bytes, size_t size_bytes)
{
    for (ssize_t sent = 0; size_bytes > 0; bytes += sent, size_bytes -= (size_t)sent) {
        sent = TEMP_FAILURE_RETRY(send(channel, bytes, size_bytes, MSG_NOSIGNAL));
        if (sent < 0) {
            return false;
        }
    }
    return true;
}

bool channel_send(int channel, message_kind kind, const void *bytes, size_t size_bytes, int descriptor)
{
    message_header header = {kind, size_bytes};
    struct msghdr envelope = {.msg_iov = &(struct iovec){&header, sizeof header}, .msg_iovlen = 1};
    descriptor_slot slot = {.bytes = {0}};
    if (descriptor >= 0) {
        slot.header.cmsg_len = CMSG_LEN(sizeof descriptor);
        slot.header.cmsg_level = SOL_SOCKET;
        slot.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&slot.header), &descriptor, sizeof descriptor);
        envelope.msg_control = &slot;
        envelope.msg_controllen = sizeof slot;
    }
    return TEMP_FAILURE_RETRY(sendmsg(channel, &envelope, MSG_NOSIGNAL)) == sizeof header &&
           send_all(channel, bytes, size_bytes);
}

bool channel_send_text(int channel, message_kind kind, const char *text)
{
    return channel_send(channel, kind, text, strlen(text), -1);
}

static bool receive_all(int channel, char *bytes, size_t size_bytes)
{
    for (ssize_t received = 0; size_bytes > 0; bytes += received, size_bytes -= (size_t)received) {
        received = TEMP_FAILURE_RETRY(recv(channel, bytes, size_bytes, 0));
        if (received <= 0) {
            return false;
        }
    }
    return true;
}

bool channel_receive(int channel, channel_message *message)
{
    message_header header;
    descriptor_slot slot;
    struct msghdr envelope = {.msg_iov = &(struct iovec){&header, sizeof header},
                              .msg_iovlen = 1,
                              .msg_control = &slot,
                              .msg_controllen = sizeof slot};
    if (TEMP_FAILURE_RETRY(recvmsg(channel, &envelope, MSG_WAITALL | MSG_CMSG_CLOEXEC)) != sizeof header ||
        header.kind > MESSAGE_LAST_WORDS || header.size_bytes > G_MAXSSIZE) {
        return false;
    }
    char *bytes = g_try_malloc0(header.size_bytes + 1);
    *message = (channel_message){(message_kind)header.kind, bytes, {(uint8_t *)bytes, header.size_bytes}, -1};
    if (CMSG_FIRSTHDR(&envelope)) {
        memcpy(&message->descriptor, CMSG_DATA(&slot.header), sizeof message->descriptor);
    }
    return bytes && receive_all(channel, bytes, header.size_bytes);
}
