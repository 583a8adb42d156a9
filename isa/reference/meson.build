reference_generator = executable(
  'generate-reference',
  'calls.c',
  'header_calls.c',
  'main.c',
  'page.c',
  'survey.c',
  'table_calls.c',
  overload_sources,
  calls_headers,
  include_directories: project_includes,
  link_with: [isa_library, isa_parts],
  dependencies: [library_deps, libclang_dep],
)
