viewer_deps = []
least_versions = {'sdl2': '2.26', 'SDL2_ttf': '2.20', 'SDL2_image': '2.6', 'fontconfig': '2.14', 'x11': '1.8'}
foreach name, least : least_versions
  viewer_deps += dependency(name, version: '>=' + least, required: get_option('viewer'), include_type: 'system')
endforeach
has_viewer = true
foreach needed : viewer_deps
  has_viewer = has_viewer and needed.found()
endforeach
if not has_viewer
  subdir_done()
endif

# All but the window, for the program, the tests and the benchmark. The library itself is left for each to link.
viewer_core = static_library(
  'viewer-core',
  files(
    'control/keys.c',
    'control/lighting.c',
    'control/navigation.c',
    'control/pointer.c',
    'control/selection.c',
    'control/viewer.c',
    'draw/fonts.c',
    'draw/paint.c',
    'draw/scene.c',
    'draw/text_size.c',
    'draw/theme.c',
    'model/causes.c',
    'model/event_set.c',
    'model/quantities.c',
    'model/run.c',
    'model/simulation.c',
    'model/used_ranges.c',
    'model/wording.c',
    'start.c',
    'views/arrows.c',
    'views/axis.c',
    'views/bars.c',
    'views/details.c',
    'views/differences.c',
    'views/findings.c',
    'views/heat_map.c',
    'views/help.c',
    'views/lane.c',
    'views/layout.c',
    'views/memory.c',
    'views/panel.c',
    'views/source.c',
    'views/sweep.c',
    'views/totals.c',
    'views/tracks.c',
    'views/traffic.c',
    'views/widgets.c',
  ),
  include_directories: project_includes,
  dependencies: viewer_deps + [glib_dep, cjson_dep, math_dep],
  # Painting is loops over rows of pixels, which gcc only vectorises at this level.
  override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
)
viewer_dep = declare_dependency(link_with: [viewer_core, command_parts, base_library], dependencies: viewer_deps)

viewer_program_sources = files('main.c', 'window.c')
