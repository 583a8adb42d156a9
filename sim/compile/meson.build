subdir('lower')

compile_sources = files(
  'arrays.c',
  'build.c',
  'built.c',
  'cache.c',
  'compiler.c',
  'cores.c',
  'debug_info.c',
  'entry.c',
  'explain.c',
  'flags.c',
  'folders.c',
  'input_files.c',
  'intrinsics.c',
  'job.c',
  'kinds.c',
  'lacking.c',
  'launches.c',
  'link.c',
  'load.c',
  'lowering.c',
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

# The library finds what follows, in this folder of the build tree, as its `tools` data.
tools_install_dir = library_folder / 'aicsim-data/tools'

# Kernels link it with their own compiler and without any sanitizer's runtime.
shim = static_library(
  'aicsim-shim',
  files(
    'shim/accesses.c',
    'shim/calls.c',
    'shim/clock.c',
    'shim/dump.c',
    'shim/integers.c',
    'shim/messages.c',
    'shim/numbers.c',
    '../exec/shim/acl.c',
    '../exec/shim/descriptions.c',
    '../exec/shim/launches.c',
    '../exec/shim/start.c',
  ),
  calls_headers,
  include_directories: project_includes,
  c_args: ['-O2', '-g0', '-fno-lto', '-Wno-missing-prototypes'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
  install_dir: tools_install_dir,
)

host_shim = static_library(
  'aicsim-host-shim',
  'shim/blas.c',
  dependencies: blas_dep.partial_dependency(compile_args: true),
  c_args: '-fno-lto',
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
  install_dir: tools_install_dir,
)

lower = executable(
  'aicsim-lower',
  lower_sources,
  include_directories: project_includes,
  dependencies: [llvm_dep, glib_dep, cjson_dep],
  # It frees little, since it lives for one file.
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: tools_install_dir,
)

diagnostics = executable(
  'aicsim-diagnostics',
  'print_diagnostics.c',
  dependencies: [libclang_dep, cjson_dep],
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: tools_install_dir,
)

# The library runs no kernel without these, so whatever builds it builds them.
library_sources += custom_target(output: 'kernel_support.h', command: ['touch', '@OUTPUT@'], depends: [shim, host_shim, lower, diagnostics])
