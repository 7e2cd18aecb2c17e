dist_glue += files(
  'blocking.cpp',
  'buckets.cpp',
  'collectives.cpp',
  'data_parallel.cpp',
  'group.cpp',
  'join.cpp',
  'reducer.cpp',
  'replica.cpp',
  'signatures.cpp',
)

# A libtorch has c10d's headers whether or not it has the code, so look for the classes' vtables.
has_class = {}
foreach name : ['TCPStore', 'ProcessGroupGloo']
  if is_windows
    use = '#pragma comment(linker, "/include:__imp_??_7@0@@c10d@@6B@")\nint main() {}'.format(name)
  else
    symbol = '_ZTVN4c10d@0@@1@E'.format(name == 'TCPStore' ? 8 : 16, name)
    use = 'extern "C" char @0@[];\nint main() { return *@0@; }'.format(symbol)
  endif
  arguments = [libtorch_files[1], is_apple or is_windows ? [] : '-Wl,--allow-shlib-undefined']
  has_class += {name: cpp.links(use, args: arguments, name: 'libtorch with c10d::' + name)}
endforeach

if has_class['TCPStore']
  dist_glue += files(
    'c10d/gloo.cpp',
    'c10d/lane.cpp',
    'c10d/meeting.cpp',
    'c10d/nccl.cpp',
    'c10d/sockets.cpp',
    'c10d/transport.cpp',
  )
  if fs.is_file(libtorch_root / 'lib/libtorch_cuda.so')
    subdir('nccl')
  endif
else
  dist_glue += files('no_c10d.cpp')
endif
if has_class['TCPStore'] and has_class['ProcessGroupGloo']
  backend_arguments += '-DUSE_C10D_GLOO'
  backend_dependencies += declare_dependency(include_directories: include_directories('stand_ins'))
endif
summary({'gloo': has_class['ProcessGroupGloo']})
