project(
  'aicsim',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=2', 'debug=false'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DAICSIM_VERSION="@0@"'.format(meson.project_version()),
  # Results are reproducible to the bit only if the compiler never fuses on its own.
  '-ffp-contract=off',
  '-fno-semantic-interposition',
  # Hosts that guard against Spectre mispredict every indirect jump that has several targets.
  '-fno-jump-tables',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wformat=2',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wimplicit-fallthrough',
  ),
  language: 'c',
)

# The least versions are Debian 12's, the oldest that the tests have run on.
glib_dep = dependency('gio-2.0', version: '>=2.74', include_type: 'system')
cjson_dep = dependency('libcjson', version: '>=1.7.15', include_type: 'system')
blas_dep = dependency('openblas', version: '>=0.3.21', include_type: 'system')
llvm_config = find_program('llvm-config-19')
llvm_headers = ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()]
llvm_folder = run_command(llvm_config, '--ldflags', check: true).stdout().split()
llvm_dep = declare_dependency(compile_args: llvm_headers, link_args: [llvm_folder, '-lLLVM-19', '-lstdc++'])
libclang_dep = declare_dependency(compile_args: llvm_headers, link_args: [llvm_folder, '-lclang'])
math_dep = cc.find_library('m')
library_deps = [
  glib_dep,
  cjson_dep,
  math_dep,
  dependency('libdw', version: '>=0.188'),
  dependency('sleef', version: '>=3.5'),
  dependency('threads'),
  dependency('dl'),
]

public_includes = include_directories('sim/include')
project_includes = include_directories('.', 'sim/include', 'isa/include', 'kernels')

# A wheel has no prefix to share, so there the package holds the library and the programs.
python = import('python').find_installation(pure: not get_option('wheel'))
package_folder = python.get_install_dir() / 'aicsim'
library_folder = get_option('wheel') ? package_folder / 'lib' : get_option('libdir')
command_folder = get_option('wheel') ? library_folder : get_option('bindir')
relative_path = ['realpath', '--canonicalize-missing', '--no-symlinks']

# The library finds its data in this folder beside itself, in the build tree and under any install prefix.
data_folders = {
  'chips': meson.project_source_root() / 'sim/chip/profiles',
  'kernels': meson.project_source_root() / 'kernels',
  'host': meson.project_source_root() / 'sim/include',
  'device': meson.project_source_root() / 'isa/include',
  'generated': meson.project_build_root() / 'isa/header',
  'tools': meson.project_build_root() / 'sim/compile',
}
run_command('mkdir', '-p', meson.project_build_root() / 'aicsim-data', check: true)
foreach name, folder : data_folders
  run_command('ln', '-sfn', folder, meson.project_build_root() / 'aicsim-data' / name, check: true)
  if name not in ['generated', 'tools']
    install_subdir(folder, install_dir: library_folder / 'aicsim-data' / name, strip_directory: true)
  endif
endforeach

library_sources = []
library_parts = []
command_sources = []
worker_sources = []
subdir('isa')
subdir('sim')

objects = static_library(
  'aicsim-objects',
  library_sources,
  include_directories: project_includes,
  dependencies: library_deps,
  pic: true,
)
library_parts += objects
libaicsim = shared_library(
  'aicsim',
  link_whole: library_parts,
  dependencies: library_deps,
  link_args: ['-Wl,-Bsymbolic', '-Wl,--version-script=' + meson.project_source_root() / 'sim/exports.map'],
  link_depends: 'sim/exports.map',
  soversion: 0,
  install: true,
  install_dir: library_folder,
)
aicsim_dep = declare_dependency(link_with: libaicsim, include_directories: public_includes)
# So that the programs find the library under any prefix.
program_rpath = '$ORIGIN' / run_command(
  relative_path,
  '--relative-to=' + get_option('prefix') / command_folder,
  get_option('prefix') / library_folder,
  check: true,
).stdout().strip()

# It holds the whole library, and answers to its name, so that a host step that was linked with that gets this copy.
worker = executable(
  'aicsim-worker',
  worker_sources,
  include_directories: project_includes,
  link_whole: library_parts,
  link_with: command_parts,
  dependencies: library_deps,
  link_args: ['-Wl,-soname,libaicsim.so.0', '-Wl,--export-dynamic-symbol=aicsim_*,--export-dynamic-symbol=running_*'],
  install: true,
  install_dir: library_folder,
)

aicsim = executable(
  'aicsim',
  command_sources,
  include_directories: project_includes,
  link_with: [command_parts, base_library],
  dependencies: [aicsim_dep, glib_dep, cjson_dep, math_dep],
  install: true,
  install_dir: command_folder,
  install_rpath: program_rpath,
)

programs = [aicsim, worker]
subdir('sim/python')
if not get_option('wheel')
  install_subdir('sim/include/aicsim', install_dir: get_option('includedir'))
  import('pkgconfig').generate(
    name: 'aicsim',
    description: 'Simulator of the Ascend AI core: runs, platform queries and tiling contexts',
    libraries: [libaicsim, '-Wl,-rpath,${library_folder}', '-lm'],
    # For the host side of the kernel library ("lib/matmul_planner.h"), and the vendor's host interface.
    extra_cflags: ['-I${library_folder}/aicsim-data/kernels', '-I${header_folder}', '-isystem${library_folder}/aicsim-data/host/cann'],
    unescaped_variables: {'library_folder': '${libdir}', 'header_folder': '${includedir}'},
    unescaped_uninstalled_variables: {'library_folder': '${prefix}', 'header_folder': '${srcdir}/sim/include'},
  )
  programs += custom_target(
    output: 'aicsim.1',
    command: [find_program('sim/cli/shell/make-man-page'), aicsim],
    depends: worker,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
  install_data(
    'sim/cli/shell/completion.bash',
    rename: 'aicsim',
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
  install_data('README.md', 'LICENSE', install_dir: get_option('datadir') / 'doc/aicsim')
  install_subdir('docs', install_dir: get_option('datadir') / 'doc/aicsim')
endif

subdir('viz')
if has_viewer
  programs += executable(
    'aicsim-view',
    viewer_program_sources,
    include_directories: project_includes,
    dependencies: [viewer_dep, aicsim_dep, glib_dep, cjson_dep, math_dep],
    install: true,
    install_dir: command_folder,
    install_rpath: program_rpath,
  )
endif
alias_target('programs', programs)

criterion_dep = dependency('criterion', version: '>=2.4', required: get_option('tests'), include_type: 'system')
if criterion_dep.found()
  # The same code with every symbol visible, so that tests can reach inside it.
  libaicsim_internal = shared_library(
    'aicsim-internal',
    link_whole: library_parts,
    dependencies: library_deps,
    link_args: '-Wl,-Bsymbolic',
  )
  subdir('tests')
endif
