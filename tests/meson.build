# How a user would build a program against this library.
user_compiler = cc.cmd_array() + (get_option('b_sanitize') == 'none' ? [] : ['-fsanitize=' + get_option('b_sanitize')])
test_args = [
  '-DUNDER_SANITIZERS=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
  '-DUSER_CC="@0@"'.format(' '.join(user_compiler)),
  '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  '-DBUILD_ROOT="@0@"'.format(meson.project_build_root()),
]
subdir('support')

# Each folder adds `suites += {'name': files(...)}`, and its benchmarks to `bench_sources`.
bench_sources = []
bench_deps = []
suites = {}
suite_deps = {}
subdir('vector')
subdir('cube')
subdir('compile')
subdir('chip')
subdir('case')
subdir('engine')
subdir('check')
subdir('timing')
subdir('report')
subdir('trace')
subdir('kernels')
subdir('cpp')
subdir('timeline')
subdir('matmul')
subdir('workloads')
subdir('calibrate')
subdir('worker')
subdir('sample')
subdir('tune')
subdir('project')
subdir('exec')
subdir('viz')
subdir('package')
subdir('fuzz')
subdir('cli')

foreach name, sources : suites
  test(
    name,
    executable(
      'test-' + name,
      sources,
      dependencies: [test_dep, suite_deps.get(name, [])],
      override_options: ['optimization=1'],
    ),
    depends: [programs, reference_generator],
    env: {'XDG_CACHE_HOME': meson.project_build_root() / 'test-cache'},
    suite: name.startswith('cpp-') and name != 'cpp-engine' ? ['headers'] : [],
    # Not Criterion's own, whose runner loses track of timeouts of different lengths.
    timeout: 600,
  )
endforeach

subdir('python')
subdir('bench')
