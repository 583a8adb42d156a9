token_pass_sources = files('arrays.c', 'cpp.c', 'intrinsics.c', 'syntax.c', 'token_pass.c', 'tokens.c')
library_sources += token_pass_sources
library_sources += files('build.c', 'cache.c', 'compiler.c', 'debug_info.c', 'entry.c', 'explain.c', 'load.c')
