// Messages from a block's vector cores to its cube core, and the replies. Their bytes stay here. What the checker and
// the clock see are arrivals and waits, from one core to one core, on counters that no kernel can name.
#include "sim/engine/state.h"

#include <string.h>

typedef struct {
    int sub_block;
    uint32_t size_bytes;
    uint8_t body[];
} message;

static const isa_parameter no_parameters[] = {ISA_END};
static const isa_form sending = {"send a message", "MESSAGE", .parameters = no_parameters};
static const isa_form waiting = {"wait for a message", "WAIT_MESSAGE", .parameters = no_parameters};

static core *cube_core_beside(const core *self)
{
    return &self->launch->cores[self->id.kind == ISA_AIC ? self->position : self->position - 1 - self->id.sub_block];
}

static isa_core_group alone(const core *self)
{
    return (isa_core_group){(uint16_t)self->position, (uint16_t)(self->position + 1), (uint8_t)self->id.kind};
}

static void arrive(core *self, uint32_t site, isa_pipe pipe, const core *receiver, int counter)
{
    self->current = (isa_instruction){.form = &sending,
                                      .site = site,
                                      .kind = ISA_CROSS_ARRIVE,
                                      .pipe = pipe,
                                      .sync = {.id = (uint8_t)counter, .mode = ISA_CROSS_CUBE_VECTOR},
                                      .route = {alone(self), alone(receiver)}};
    pipes_issue(self, &self->current);
}

static void wait_for(core *self, uint32_t site, int counter)
{
    self->current = (isa_instruction){.form = &waiting,
                                      .site = site,
                                      .kind = ISA_CROSS_WAIT,
                                      .sync = {.id = (uint8_t)counter, .mode = ISA_CROSS_CUBE_VECTOR}};
    pipes_issue(self, &self->current);
}

static void require_both_kinds(core *self, uint32_t site)
{
    const isa_topology *topology = self->launch->setup.topology;
    if (topology->cube_ratio && topology->vector_ratio) {
        return;
    }
    finding_location where = locate(self, (instruction_mark){.site = site, .sequence = self->issued}, "stops here");
    report_and_stop(self,
                    (finding){FINDING_UNSUPPORTED, .rule = "matmul-one-kind", .locations = &where, .location_count = 1,
                              .fix = "declare the kernel __mix__(1, 2), or define ASCENDC_CUBE_ONLY before "
                                     "lib/matmul_intf.h and run it on cube cores"},
                    "vector cores call this Matmul object and the cube core serves them, but the kernel has no %s core",
                    topology->cube_ratio ? "vector" : "cube");
}

void messages_post(core *self, uint32_t site, const void *body, uint32_t size_bytes)
{
    // After a pause this core's time is the clock's, so the two senders' messages queue in the order of time.
    if (self->issued > self->batch_start) {
        core_pause(self);
    }
    core *server = cube_core_beside(self);
    message *posted = g_malloc(sizeof *posted + size_bytes);
    posted->sub_block = self->id.sub_block;
    posted->size_bytes = size_bytes;
    memcpy(posted->body, body, size_bytes);
    g_queue_push_tail(&server->messages, posted);
    arrive(self, site, ISA_PIPE_S, server, ISA_BELL_COUNTER);
    arrive(self, site, ISA_PIPE_MTE3, server, ISA_FIRST_MESSAGE_COUNTER + self->id.sub_block);
}

int messages_receive(core *self, uint32_t site, int sub_block, void *body)
{
    wait_for(self, site, ISA_BELL_COUNTER);
    if (sub_block < 0) {
        sub_block = ((const message *)g_queue_peek_head(&self->messages))->sub_block;
    }
    wait_for(self, site, ISA_FIRST_MESSAGE_COUNTER + sub_block);
    GList *link = self->messages.head;
    while (((const message *)link->data)->sub_block != sub_block) {
        link = link->next;
    }
    g_autofree message *taken = link->data;
    g_queue_delete_link(&self->messages, link);
    memcpy(body, taken->body, taken->size_bytes);
    return sub_block;
}

void messages_reply(core *self, uint32_t site, isa_pipe pipe, int sub_block, int channel)
{
    require_both_kinds(self, site);
    arrive(self, site, pipe, self + 1 + sub_block, ISA_FIRST_REPLY_COUNTER + channel);
}

void messages_await_reply(core *self, uint32_t site, int channel)
{
    require_both_kinds(self, site);
    wait_for(self, site, ISA_FIRST_REPLY_COUNTER + channel);
}
