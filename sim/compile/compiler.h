// The host compiler: AICSIM_CC, or else CC, or else cc.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char **command;
    char *identity; // changes when the compiler does, and costs no process to find
    // Known after `compiler_ask_version`.
    char *version; // "gcc 12.2.0"
    bool is_clang;
} host_compiler;

bool compiler_find(host_compiler *compiler, char **error);
bool compiler_ask_version(host_compiler *compiler, char **error);
void compiler_clear(host_compiler *compiler);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(host_compiler, compiler_clear)

// Returns its standard output. If it fails, the error is what it said.
char *compiler_run(const host_compiler *compiler, const char *const *arguments, char **error);
