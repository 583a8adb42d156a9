isa_sources += files(
  'bursts.c',
  'copies.c',
  'fills.c',
  'fixpipe.c',
  'grids.c',
  'im2col.c',
  'load_2d.c',
  'load_3d.c',
  'load_sparse.c',
  'load_transposed.c',
  'mmad.c',
  'nd2nz.c',
  'product_behaviour.c',
  'quant_modes.c',
  'setters.c',
  'types.c',
  'write_out.c',
)

# The arithmetic is written once and compiled for each SIMD level.
cube_levels = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  cube_avx2 = ['-mavx2', '-mfma', '-mf16c']
  cube_levels += {'avx2': cube_avx2, 'avx512': cube_avx2 + ['-mavx512f', '-mavx512bw', '-mavx512vl']}
endif
foreach level, flags : cube_levels
  isa_parts += static_library(
    'cube-' + level,
    files('product.c', 'quantise.c', 'transpose.c', 'widen.c'),
    c_args: flags + ['-DCUBE_LEVEL=' + level, '-Wno-psabi'],
    include_directories: project_includes,
    pic: true,
  )
endforeach
