# Everything in this folder of the build tree is what the library knows as its `generated` data.
generated_install_dir = library_folder / 'aicsim-data/generated'

overload_sources = files('overloads.c')
generate_calls = executable(
  'generate-calls',
  'enums.c',
  'generate.c',
  'intrinsics.c',
  'selection.c',
  overload_sources,
  include_directories: project_includes,
  link_with: [isa_library, isa_parts],
  dependencies: library_deps,
)

calls_headers = []
generated_headers = {
  'c': 'aicsim_calls.h',
  'c++': 'aicsim_templates.h',
  'enums': 'aicsim_enums.h',
  'intrinsics': 'aicsim_intrinsics.h',
}
foreach part, name : generated_headers
  calls_headers += custom_target(
    output: name,
    command: [generate_calls, part],
    capture: true,
    install: true,
    install_dir: generated_install_dir,
  )
endforeach

aliases = run_command(files('write_aliases'), files('aliases.txt'), meson.current_build_dir(), check: true)
alias_folders = []
foreach path : aliases.stdout().split()
  top = path.split('/')[0]
  if top == path
    install_data(meson.current_build_dir() / path, install_dir: generated_install_dir)
  elif top not in alias_folders
    alias_folders += top
    install_subdir(meson.current_build_dir() / top, install_dir: generated_install_dir)
  endif
endforeach
