compile_sources = files(
  'arrays.c',
  'build.c',
  'cache.c',
  'compiler.c',
  'debug_info.c',
  'entry.c',
  'explain.c',
  'flags.c',
  'folders.c',
  'intrinsics.c',
  'job.c',
  'kinds.c',
  'lacking.c',
  'launches.c',
  'load.c',
  'macros.c',
  'parameters.c',
  'places.c',
  'preprocess.c',
  'program_files.c',
  'syntax.c',
  'token_pass.c',
  'tokens.c',
  'translate.c',
)
library_sources += compile_sources

# A cached kernel is good only for the code that compiled it.
library_sources += custom_target(
  input: compile_sources + lower_sources,
  output: 'sources_checksum.h',
  command: ['sh', '-c', 'echo "#define SOURCES_CHECKSUM $0$(cat "$@" | sha1sum)$0"', '"', '@INPUT@'],
  capture: true,
)
