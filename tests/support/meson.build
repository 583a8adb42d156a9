test_deps = [criterion_dep, glib_dep, cjson_dep, math_dep]
test_support = static_library(
  'test-support',
  files('manual.c', 'programs.c', 'reports.c', 'rig.c', 'runs.c'),
  c_args: test_args,
  include_directories: project_includes,
  dependencies: test_deps,
)
test_dep = declare_dependency(
  compile_args: test_args,
  include_directories: [project_includes, include_directories('../../kernels')],
  link_with: [test_support, libaicsim_internal],
  dependencies: test_deps,
)
