python_environment = {
  'XDG_CACHE_HOME': meson.project_build_root() / 'test-cache',
  'PYTHONPATH': meson.project_build_root() / 'python',
  'PYTHONDONTWRITEBYTECODE': '1',
}
python_suites = {'gate': files('test_gate.py', 'test_diff.py', 'test_reference_file.py')}
# Python is not built with the sanitizers, so it cannot load a library that is. The other suite only runs the command.
if get_option('b_sanitize') == 'none'
  python_suites += {'python': files('test_arrays.py', 'test_run.py', 'test_survival.py', 'test_sweeps.py', 'test_manual.py')}
endif
foreach name, sources : python_suites
  test(
    name,
    python,
    args: ['-m', 'pytest', '-q', '-p', 'no:cacheprovider', '--basetemp', meson.current_build_dir() / name, sources],
    depends: programs,
    env: python_environment,
    timeout: 600,
  )
endforeach
