suites += {
  'chip': files('chips.c', 'test_architecture.c', 'test_command.c', 'test_ini.c', 'test_profiles.c', 'test_queries.c'),
}
