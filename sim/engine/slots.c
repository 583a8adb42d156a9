// Follows each slot of a queue from AllocTensor to FreeTensor, times those calls, and words their misuse.
#include "sim/diagnostics/labels.h"
#include "sim/engine/state.h"

typedef struct {
    const char *rule;
    finding_severity severity;
    const char *message, *fix; // in the words of C++. NAME stands for the slot's buffer
    bool shows_last_step;
} queue_rule;

static const queue_rule misuses[] = {
    [AICSIM_QUEUE_WITHOUT_SLOTS] = {"no-slots", SEVERITY_ERROR, "AllocTensor on a queue that has no slots",
                                    "give the queue to InitBuffer first", false},
    [AICSIM_QUEUE_NO_FREE_SLOT] =
        {"no-free-slot", SEVERITY_ERROR,
         "AllocTensor finds no free slot in NAME: a FreeTensor is missing, and a card would "
         "wait for ever",
         "call FreeTensor on the earlier tensor of NAME first, or ask InitBuffer for more slots", true},
    [AICSIM_QUEUE_EMPTY] = {"empty", SEVERITY_ERROR, "DeQue of NAME, but the queue is empty",
                            "call EnQue once before each DeQue, on every path", false},
    [AICSIM_QUEUE_FULL] = {"full", SEVERITY_ERROR,
                           "EnQue on a full queue: a card would lose the earlier tensor, of NAME",
                           "call DeQue first, or raise the depth, which is the queue's last template argument", true},
    [AICSIM_QUEUE_NO_SLOT] = {"no-slot", SEVERITY_ERROR, "the tensor is not one that this queue gave out",
                              "pass a tensor that came from AllocTensor or DeQue", false},
    [AICSIM_QUEUE_QUEUED_TWICE] = {"queued-twice", SEVERITY_ERROR,
                                   "EnQue of a tensor of NAME that is in a queue already",
                                   "call DeQue once after each EnQue", true},
    [AICSIM_QUEUE_OTHER_PIPES] = {"other-pipes", SEVERITY_ERROR,
                                  "DeQue of NAME waits for another flag than its EnQue set, so a card would hang",
                                  "give EnQue and DeQue the same two positions", true},
    [AICSIM_QUEUE_FREED_ELSEWHERE] = {"freed-elsewhere", SEVERITY_WARNING,
                                      "FreeTensor gives a tensor of NAME to a queue between other pipes: on a card "
                                      "nothing waits for the flag that it sets",
                                      "free a tensor to the queue whose AllocTensor gave it, and never free a TBuf's",
                                      false},
    [AICSIM_QUEUE_FREED_TWICE] = {"freed-twice", SEVERITY_WARNING,
                                  "FreeTensor of a tensor of NAME that is free already: on a card each such call "
                                  "leaves a flag set and loses one of the 8 event ids",
                                  "call FreeTensor once for each AllocTensor", true},
    [AICSIM_QUEUE_FREED_EARLY] = {"freed-early", SEVERITY_WARNING,
                                  "FreeTensor of a tensor of NAME that is still in its queue",
                                  "call DeQue before FreeTensor", true},
    [AICSIM_QUEUE_QUEUED_AFTER_FREE] = {"queued-after-free", SEVERITY_WARNING,
                                        "EnQue of a tensor of NAME after it was freed",
                                        "call FreeTensor last, after DeQue", true},
    [AICSIM_QUEUE_LEFT_QUEUED] = {"left-queued", SEVERITY_WARNING,
                                  "a tensor of NAME is still in its queue at the end: on a card its flag stays set for "
                                  "the next kernel",
                                  "call DeQue once after each EnQue, or drop the EnQue", true},
};

// Only warnings: where such a use can go wrong, the checker also finds a race.
static const queue_rule use_after_free = {"use-after-free", SEVERITY_WARNING,
                                          "a tensor of NAME after FreeTensor, when the slot may be filled again",
                                          "move FreeTensor after the tensor's last use", true};
static const queue_rule use_in_queue = {
    "use-in-queue", SEVERITY_WARNING, "a tensor of NAME between EnQue and DeQue, when it is on its way to another pipe",
    "fill a tensor before EnQue, and use it after DeQue", true};

static char *in_authors_words(const core *self, uint32_t site, const char *text, const char *buffer_name)
{
    static const char *const in_c[][2] = {{"AllocTensor", "tque_alloc"},
                                          {"EnQue", "tque_enque"},
                                          {"DeQue", "tque_deque"},
                                          {"FreeTensor", "tque_free"},
                                          {"InitBuffer", "tpipe_init_queue"}};
    GString *words = g_string_new(text);
    for (size_t i = 0; !sites_in_tensor_api(self->launch->setup.sites, site) && i < G_N_ELEMENTS(in_c); i++) {
        g_string_replace(words, in_c[i][0], in_c[i][1], 0);
    }
    g_string_replace(words, "NAME", buffer_name, 0);
    return g_string_free(words, false);
}

static slot_history *history_of(const core *self, int position)
{
    return &self->slots[position - self->launch->setup.regions->tensor_count];
}

// -1 for a slot without a window of its own.
static int region_of_slot(const core *self, uint64_t pointer)
{
    int position = -1;
    int64_t address = 0;
    local_split(self->launch, pointer, &position, &address);
    return position;
}

// `actor`, such as "Add reads ", opens the message.
static void report_rule(core *self, const queue_rule *rule, instruction_mark mark, int position, const char *actor,
                        bool ends_run)
{
    static const char *const step_texts[] = {[AICSIM_SLOT_ALLOC] = "AllocTensor gave the tensor here",
                                             [AICSIM_SLOT_ENQUE] = "EnQue queued the tensor here",
                                             [AICSIM_SLOT_DEQUE] = "DeQue gave the tensor here",
                                             [AICSIM_SLOT_FREE] = "FreeTensor freed the tensor here"};
    slot_history last = position < 0 || !self->slots ? (slot_history){0} : *history_of(self, position);
    bool shows_last = rule->shows_last_step && last.step != 0;
    if (findings_repeat(self->launch->setup.findings, FINDING_QUEUE, rule->rule, mark.site,
                        shows_last ? last.site : SITE_NONE) &&
        !ends_run) {
        return;
    }
    uint32_t queue_site = last.step ? last.site : mark.site;
    const char *name = position < 0 ? "a queue" : region_at(self->launch, position)->name;
    g_autofree char *message = in_authors_words(self, queue_site, rule->message, name);
    g_autofree char *fix = in_authors_words(self, queue_site, rule->fix, name);
    g_autofree char *last_text = in_authors_words(self, queue_site, shows_last ? step_texts[last.step] : "", name);
    finding_location places[] = {
        locate(self, mark, ends_run ? "stops here" : "happens here"),
        locate(self, (instruction_mark){.site = last.site, .sequence = last.sequence}, last_text)};
    report(self->launch,
           (finding){FINDING_QUEUE, rule->severity, rule->rule, .fix = fix, .locations = places,
                     .location_count = shows_last ? 2 : 1, .ends_run = ends_run},
           "%s%s", actor, message);
}

void slots_report_misuse(core *self, uint32_t site, aicsim_queue_misuse misuse, uint64_t pointer)
{
    bool ends_run = misuse <= AICSIM_QUEUE_OTHER_PIPES;
    instruction_mark mark = {.site = site, .sequence = self->issued};
    report_rule(self, &misuses[misuse], mark, region_of_slot(self, pointer), "", ends_run);
    if (ends_run) {
        launch_stop(self);
    }
}

void slots_note_step(core *self, uint32_t site, aicsim_slot_step step, uint64_t pointer, bool is_vendor_call)
{
    int position = region_of_slot(self, pointer);
    if (!self->slots) {
        self->slots = g_new0(slot_history, MAX_WINDOWS);
    }
    if (position >= 0) {
        slot_history *history = history_of(self, position);
        history->step = step;
        history->site = site;
        history->sequence = self->issued;
    }
    if (is_vendor_call) {
        scalar_work_note_step(self, site, AICSIM_QUEUE_CALL);
    }
}

void slots_forget(core *self, int position)
{
    if (self->slots) {
        *history_of(self, position) = (slot_history){0};
    }
}

// A queued tensor does not change, so the pipe that filled it may go on reading it. So may scalar code, whose
// ordering a queue has no part in.
static bool may_use_while_queued(const slot_history *history, const isa_instruction *instruction,
                                 const isa_operand *operand)
{
    return !operand->writes && (instruction->pipe == history->filled_by || instruction->pipe == ISA_PIPE_S);
}

void slots_check_use(core *self, const isa_instruction *instruction)
{
    for (const isa_operand *operand = instruction->operands;
         operand < instruction->operands + instruction->operand_count; operand++) {
        if (operand->memory == ISA_GM) {
            continue;
        }
        slot_history *history = history_of(self, operand->region);
        bool is_freed = history->step == AICSIM_SLOT_FREE;
        if (is_freed || (history->step == AICSIM_SLOT_ENQUE && !may_use_while_queued(history, instruction, operand))) {
            label actor =
                format_label("%s %s ", instruction_name(self, instruction), operand->writes ? "writes" : "reads");
            report_rule(self, is_freed ? &use_after_free : &use_in_queue, mark_of(instruction, self->issued),
                        operand->region, actor.text, false);
        } else if (operand->writes) {
            history->filled_by = instruction->pipe;
        }
    }
}
