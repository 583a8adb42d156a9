// What a launch is given, as one number.
#include "sim/case/context.h"

#include <string.h>

static void add_bytes(GChecksum *sum, const void *bytes, size_t size_bytes)
{
    g_checksum_update(sum, (const guchar *)&size_bytes, sizeof size_bytes);
    g_checksum_update(sum, bytes, (gssize)size_bytes);
}

static void add_text(GChecksum *sum, const char *text)
{
    add_bytes(sum, text ? text : "", text ? strlen(text) : 0);
}

static void add_tensor(GChecksum *sum, const context_tensor *tensor)
{
    g_autofree char *shape = shape_text(&tensor->visible.storage_shape);
    g_autofree char *kind = g_strdup_printf("%s %d %d %d %a %a %La", shape, tensor->visible.dtype, tensor->bypasses_l2,
                                            tensor->start, tensor->random[0], tensor->random[1], tensor->fill_value);
    add_text(sum, kind);
    add_text(sum, tensor->path);
    if (tensor->start == START_DATA) { // the tiling data too
        add_bytes(sum, tensor->data, tensor_size_bytes(tensor));
    }
}

uint64_t context_launch_digest(const aicsim_context *context, const case_plan *plan)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    add_text(sum, plan->kernel.path);
    add_text(sum, plan->entry);
    add_text(sum, plan->partial_reason);
    add_bytes(sum, &plan->blocks, sizeof plan->blocks);
    for (const char *const *define = plan->kernel.defines; define && *define; define++) {
        add_text(sum, *define);
    }
    for (guint i = 0; i < context->tensors->len; i++) {
        add_tensor(sum, context_tensor_at(context, (int)i));
    }
    for (guint i = 0; i < context->arguments->len; i++) {
        const context_argument *argument = &g_array_index(context->arguments, context_argument, i);
        g_autofree char *text = g_strdup_printf("%d %d %La", argument->kind, argument->tensor, argument->value);
        add_text(sum, text);
    }
    uint64_t words[2];
    gsize size_bytes = sizeof words;
    g_checksum_get_digest(sum, (guint8 *)words, &size_bytes);
    return words[0];
}
