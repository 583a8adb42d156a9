// As much of the grammar of C and C++ as the token pass needs, told from nearby tokens alone.
#pragma once

#include "sim/compile/tokens.h"

typedef enum { SCOPE_FILE, SCOPE_BLOCK, SCOPE_RECORD, SCOPE_BRACKETS } scope_kind;

// What directly encloses a token. A namespace counts as the file.
scope_kind syntax_scope(const token_list *list, int index);
// The first token of the statement or declaration.
int syntax_statement_start(const token_list *list, int index);
// The next of these tokens that is in no further bracket, or else the end of the enclosing one.
int syntax_find(const token_list *list, int index, const char *const *texts);
// 1 for `<`, -1 for `>`, and else 0.
int syntax_angle_step(const token_list *list, int index);
// True for __attribute__, alignas and their kin, which a group in parentheses follows.
bool syntax_is_attribute(const token_list *list, int index);
