library_sources += files(
  'attributes.c',
  'cann_types.c',
  'combination.c',
  'given.c',
  'kernel.c',
  'operands.c',
  'outputs.c',
  'project.c',
  'sources.c',
  'template_keys.c',
  'tiling_fields.c',
)
