# Everything in this folder of the build tree is what the library knows as its `generated` data.
generated_install_dir = library_folder / 'aicsim-data/generated'

overload_sources = files('overloads.c')
generate_calls = executable(
  'generate-calls',
  'enums.c',
  'generate.c',
  'intrinsics.c',
  'selection.c',
  overload_sources,
  include_directories: project_includes,
  link_with: [isa_library, isa_parts],
  dependencies: library_deps,
)

coverage_generator = executable(
  'generate-coverage',
  'coverage.c',
  'cpp_coverage.c',
  overload_sources,
  include_directories: project_includes,
  link_with: [isa_library, isa_parts],
  dependencies: [library_deps, libclang_dep],
)

calls_headers = []
generated_headers = {
  'c': 'aicsim_calls.h',
  'c++': 'aicsim_templates.h',
  'enums': 'aicsim_enums.h',
  'intrinsics': 'aicsim_intrinsics.h',
}
foreach part, name : generated_headers
  calls_headers += custom_target(
    output: name,
    command: [generate_calls, part],
    capture: true,
    install: true,
    install_dir: generated_install_dir,
  )
endforeach

# The vendor's headers for parts of the tensor API. Each gives the whole of it, with or without its folder.
part_header = files('part_header.h')
part_header_names = import('fs').read('part_headers.txt').split()
foreach name : part_header_names
  configure_file(input: part_header, output: name, copy: true, install_dir: generated_install_dir)
endforeach
subdir('basic_api')
foreach name : ['adv_api', 'lib']
  folder = meson.current_build_dir() / name
  run_command(files('write_advanced_headers'), folder, import('fs').read('advanced_headers.txt').split(), check: true)
  install_subdir(folder, install_dir: generated_install_dir)
endforeach

# Kernels link it with their own compiler and without any sanitizer's runtime.
shim = static_library(
  'aicsim-shim',
  files(
    '../../sim/compile/shim/accesses.c',
    '../../sim/compile/shim/calls.c',
    '../../sim/compile/shim/clock.c',
    '../../sim/compile/shim/dump.c',
    '../../sim/compile/shim/integers.c',
    '../../sim/compile/shim/messages.c',
    '../../sim/compile/shim/numbers.c',
    '../../sim/exec/shim/acl.c',
    '../../sim/exec/shim/descriptions.c',
    '../../sim/exec/shim/launches.c',
    '../../sim/exec/shim/start.c',
  ),
  calls_headers,
  include_directories: project_includes,
  c_args: ['-O2', '-g0', '-fno-lto', '-Wno-missing-prototypes'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
  install_dir: generated_install_dir,
)

host_shim = static_library(
  'aicsim-host-shim',
  '../../sim/compile/shim/blas.c',
  dependencies: blas_dep.partial_dependency(compile_args: true),
  c_args: '-fno-lto',
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  install: true,
  install_dir: generated_install_dir,
)

lower = executable(
  'aicsim-lower',
  lower_sources,
  include_directories: project_includes,
  dependencies: [llvm_dep, glib_dep, cjson_dep],
  # It frees little, since it lives for one file.
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: generated_install_dir,
)

diagnostics = executable(
  'aicsim-diagnostics',
  '../../sim/compile/print_diagnostics.c',
  dependencies: [libclang_dep, cjson_dep],
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: generated_install_dir,
)

# The library runs no kernel without these, so whatever builds it builds them.
library_sources += custom_target(output: 'kernel_support.h', command: ['touch', '@OUTPUT@'], depends: [shim, host_shim, lower, diagnostics])
