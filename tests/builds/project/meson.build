project('app', 'c')

ttrace = dependency('ttrace')
filter = '-fplugin-arg-ttrace-filter=' + meson.current_source_dir() / 'app.filter'

shapes = shared_library('shapes', 'shapes.c', dependencies: ttrace, c_args: filter)
executable('app', 'main.c', 'numbers.c', link_with: shapes, dependencies: ttrace, c_args: filter)
