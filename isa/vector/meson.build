isa_sources += files(
  'arithmetic.c',
  'broadcast.c',
  'compaction.c',
  'compares.c',
  'conversions.c',
  'copies.c',
  'dequantise.c',
  'elementwise.c',
  'estimates.c',
  'formula.c',
  'gathers.c',
  'lane_status.c',
  'map.c',
  'masked_copy.c',
  'masks.c',
  'merges.c',
  'overlap.c',
  'pointers.c',
  'reduction_trees.c',
  'reductions.c',
  'rows.c',
  'selects.c',
  'sorts.c',
  'transposes.c',
  'walk.c',
)

vector_levels = {'portable': ['-DSIMD_LANES=4']}
if host_machine.cpu_family() == 'x86_64'
  vector_levels += {
    'avx2': ['-DSIMD_LANES=8', '-mavx2', '-mf16c'],
    'avx512': ['-DSIMD_LANES=16', '-mavx512f', '-mavx512bw', '-mavx512vl'],
  }
endif
foreach level, flags : vector_levels
  isa_parts += static_library(
    'vector-' + level,
    'loops.c',
    c_args: flags + ['-DSIMD_LOOPS=vector_@0@_loops'.format(level)],
    include_directories: project_includes,
    dependencies: dependency('sleef'),
    pic: true,
  )
endforeach
