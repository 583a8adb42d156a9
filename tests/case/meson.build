suites += {
  'case': files(
    'cases.c',
    'test_builder.c',
    'test_case_files.c',
    'test_commands.c',
    'test_data_files.c',
    'test_host_step.c',
    'test_manual.c',
    'test_parameters.c',
    'test_registry.c',
    'test_tolerance.c',
    'test_types.c',
  ),
}
