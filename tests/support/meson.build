test_dep = declare_dependency(
  compile_args: test_args,
  include_directories: project_includes,
  link_with: libaicsim_internal,
  dependencies: [criterion_dep, glib_dep, cjson_dep, math_dep],
)
