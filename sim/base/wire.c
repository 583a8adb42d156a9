#include "sim/base/wire.h"

#include <string.h>

typedef struct {
    int type; // 0 for no item
    int whole_number, child_count;
    double number;
} tree_node;

void wire_put(GByteArray *wire, const void *bytes, size_t size_bytes)
{
    g_byte_array_append(wire, bytes, (guint)size_bytes);
}

void wire_put_text(GByteArray *wire, const char *text)
{
    size_t size_bytes = text ? strlen(text) + 1 : 0;
    wire_put(wire, &size_bytes, sizeof size_bytes);
    if (text) {
        wire_put(wire, text, size_bytes);
    }
}

void wire_put_tree(GByteArray *wire, const cJSON *item)
{
    tree_node node = {0};
    if (item) {
        int type = item->type & ~(cJSON_IsReference | cJSON_StringIsConst);
        node = (tree_node){type, item->valueint, cJSON_GetArraySize(item), item->valuedouble};
    }
    wire_put(wire, &node, sizeof node);
    if (item) {
        wire_put_text(wire, item->string);
        wire_put_text(wire, item->valuestring);
    }
    for (const cJSON *child = json_first(item); child; child = child->next) {
        wire_put_tree(wire, child);
    }
}

static const uint8_t *advance(wire_reader *wire, size_t size_bytes)
{
    if (size_bytes == 0 || size_bytes > wire->left_bytes) {
        return NULL;
    }
    wire->next += size_bytes;
    wire->left_bytes -= size_bytes;
    return wire->next - size_bytes;
}

void wire_take(wire_reader *wire, void *bytes, size_t size_bytes)
{
    const uint8_t *source = advance(wire, size_bytes);
    if (source) {
        memcpy(bytes, source, size_bytes);
    } else {
        memset(bytes, 0, size_bytes);
    }
}

const char *wire_take_text(wire_reader *wire)
{
    size_t size_bytes = 0;
    wire_take(wire, &size_bytes, sizeof size_bytes);
    const char *text = (const char *)advance(wire, size_bytes);
    return text && text[size_bytes - 1] == '\0' ? text : NULL;
}

cJSON *wire_take_tree(wire_reader *wire)
{
    tree_node node;
    wire_take(wire, &node, sizeof node);
    if (node.type == 0) {
        return NULL;
    }
    cJSON *item = cJSON_CreateNull();
    item->type = node.type;
    item->valueint = node.whole_number;
    item->valuedouble = node.number;
    item->string = g_strdup(wire_take_text(wire));
    item->valuestring = g_strdup(wire_take_text(wire));
    for (int i = 0; i < node.child_count; i++) {
        cJSON_AddItemToArray(item, wire_take_tree(wire));
    }
    return item;
}
