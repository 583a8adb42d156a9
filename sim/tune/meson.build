record_sources = files('record.c', 'record_file.c', 'row.c', 'space.c', 'values.c')
library_sources += record_sources + files('stored.c')

# What starts processes belongs to the program, which reaches the library only through its public headers.
tune_sources = files(
  'exploration.c',
  'export.c',
  'fingerprint.c',
  'journal.c',
  'pool.c',
  'search.c',
  'shards.c',
  'slurm.c',
  'table.c',
  'trial.c',
)
command_sources += tune_sources + record_sources
