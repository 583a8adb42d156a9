python_sources = [
  '__init__.py',
  '__main__.py',
  '_arrays.py',
  '_calls.py',
  '_chips.py',
  '_library.py',
  '_reference.py',
  '_requests.py',
  '_runs.py',
  '_sweeps.py',
  'py.typed',
]
package_source = meson.current_source_dir() / 'aicsim'

# The library runs this file for a case's "reference".
run_command('ln', '-sf', package_source / '_reference.py', meson.project_build_root() / 'aicsim-data', check: true)
install_data('aicsim/_reference.py', install_dir: library_folder / 'aicsim-data')

# With PYTHONPATH=build/python, the package is links to its sources, and a build.json that leads to the build tree.
built_package = meson.project_build_root() / 'python/aicsim'
run_command('mkdir', '-p', built_package, check: true)
foreach name : python_sources
  run_command('ln', '-sf', package_source / name, built_package, check: true)
  python.install_sources('aicsim' / name, subdir: 'aicsim')
endforeach
configure_file(
  input: 'build.json.in',
  output: 'tree.json',
  configuration: {'version': meson.project_version(), 'library_folder': '../..', 'command_folder': '../..'},
)
run_command('ln', '-sf', meson.current_build_dir() / 'tree.json', built_package / 'build.json', check: true)

installed = {'version': meson.project_version()}
foreach name, folder : {'library_folder': library_folder, 'command_folder': command_folder}
  installed += {
    name: run_command(
      relative_path,
      '--relative-to=' + package_folder,
      get_option('prefix') / folder,
      check: true,
    ).stdout().strip(),
  }
endforeach
configure_file(input: 'build.json.in', output: 'build.json', configuration: installed, install_dir: package_folder)
