# Finds the libtorch that the option names, and how code must be compiled for it.
# Sets the dependencies libtorch, libtorch_for_cpu and libtorch_beside_wheel, and libtorch_root,
# libtorch_version, libtorch_options and libtorch_abi.
fs = import('fs')
cpp = meson.get_compiler('cpp')
is_apple = host_machine.system() == 'darwin'
is_windows = host_machine.system() == 'windows'
is_msvc_like = cpp.get_argument_syntax() == 'msvc'

given = fs.expanduser(get_option('libtorch'))
given = is_windows ? fs.as_posix(given) : given
if not fs.is_absolute(given)
  error('Say where libtorch is, as an absolute path: -Dlibtorch=DIR')
endif
roots = [given, given / 'libtorch', given / 'torch', given / 'Lib/site-packages/torch', given / 'Library']
foreach minor : range(8, 30)
  foreach packages : ['/site-packages', 't/site-packages', '/dist-packages'] # t is free-threaded
    roots += given / 'lib/python3.@0@@1@/torch'.format(minor, packages)
  endforeach
endforeach
if fs.is_file(given / '__init__.py') # conda keeps the rest in the prefix
  above = fs.parent(fs.parent(fs.parent(given)))
  roots += is_windows ? fs.as_posix(above) / 'Library' : fs.parent(above)
endif
libtorch_root = ''
foreach root : roots
  if libtorch_root == '' and fs.is_file(root / 'include/ATen/Operators.h')
    libtorch_root = root
  endif
endforeach
if libtorch_root == ''
  error('There is no libtorch in', given, '(include/ATen/Operators.h was not found)')
endif

libtorch_flags = []
foreach folder : ['include', 'include/torch/csrc/api/include']
  if is_msvc_like
    libtorch_flags += ['/external:W0', '/external:I' + libtorch_root / folder]
  else
    libtorch_flags += ['-isystem', libtorch_root / folder]
  endif
endforeach
if is_windows
  libtorch_flags += ['-DNOMINMAX', '-DWIN32_LEAN_AND_MEAN', '-D_USE_MATH_DEFINES', '-D_CRT_SECURE_NO_WARNINGS']
  libtorch_flags += is_msvc_like ? ['/bigobj', '/utf-8', '/Zc:__cplusplus'] : []
endif
libtorch_version = cpp.get_define(
  'TORCH_VERSION',
  prefix: '#include <torch/version.h>',
  args: libtorch_flags,
).strip('"')

libtorch_standard = '20'
cmake_file = libtorch_root / 'share/cmake/Torch/TorchConfig.cmake'
if fs.is_file(cmake_file) and fs.read(cmake_file).contains('CXX_STANDARD 17')
  libtorch_standard = '17'
endif
# libtorch is built with this, and the layout of its RecordFunction depends on it.
libtorch_flags += '-DNDEBUG'
libtorch_options = ['cpp_std=c++' + libtorch_standard]

# No symbol of a GPU backend's library is used: loading it is what registers the backend. So a
# linker must not drop it, as --as-needed would.
pattern = {'darwin': 'lib@0@.dylib', 'windows': '@0@.lib'}.get(host_machine.system(), 'lib@0@.so')
libtorch_files = []
foreach name : ['c10', 'torch_cpu', 'torch', 'torch_cuda', 'torch_hip', 'torch_xpu']
  file = libtorch_root / 'lib' / pattern.format(name)
  if fs.is_file(file)
    libtorch_files += file
  elif name in ['c10', 'torch_cpu']
    error('This libtorch is incomplete:', file, 'is missing')
  endif
endforeach
libtorch_links = libtorch_files
libtorch_abi = []
if not is_apple and not is_windows
  libtorch_links = ['-Wl,--push-state,--no-as-needed'] + libtorch_files + ['-Wl,--pop-state']

  # Before 2.7, many builds used libstdc++'s old ABI. The name of a symbol tells which.
  new_abi = cpp.links(
    'extern "C" void _ZN3c1014DeviceTypeNameB5cxx11ENS_10DeviceTypeEb();\n' +
    'int main() { _ZN3c1014DeviceTypeNameB5cxx11ENS_10DeviceTypeEb(); }',
    args: [libtorch_files[0], '-Wl,--allow-shlib-undefined'],
    name: 'libtorch with the C++11 ABI',
  )
  libtorch_abi += '-D_GLIBCXX_USE_CXX11_ABI=@0@'.format(new_abi.to_int())
endif
libtorch_flags += libtorch_abi

run_path = is_windows ? [] : ['-Wl,-rpath,' + libtorch_root / 'lib']
libtorch = declare_dependency(compile_args: libtorch_flags, link_args: libtorch_links + run_path)

# For the shim, whose front loads the accelerators' libraries. So one wheel serves every build of a release.
libtorch_for_cpu = declare_dependency(
  compile_args: libtorch_flags,
  link_args: [libtorch_files[0], libtorch_files[1], run_path],
)

# Meson would add the folder of a library that is named by its path to the run path.
own_folder = is_apple ? '@loader_path' : '$ORIGIN'
libtorch_beside_wheel = is_windows ? libtorch_for_cpu : declare_dependency(
  compile_args: libtorch_flags + ['-ffile-prefix-map=@0@=torch'.format(libtorch_root)],
  link_args: [
    '-L' + libtorch_root / 'lib',
    '-lc10',
    '-ltorch_cpu',
    '-Wl,-rpath,@0@/../../torch/lib'.format(own_folder),
  ],
)
