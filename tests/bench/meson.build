sgemm = executable('sgemm', 'sgemm.c', dependencies: [blas_dep, glib_dep], build_by_default: false)
bench = executable(
  'bench',
  files('bench.c', 'main.c') + bench_sources,
  c_args: test_args,
  include_directories: project_includes,
  dependencies: [aicsim_dep, glib_dep, cjson_dep, math_dep] + bench_deps,
  build_by_default: false,
)
alias_target('benchmarks', bench, sgemm, aicsim)
