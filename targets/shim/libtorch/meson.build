# Finds the libtorch that the option names, and how code must be compiled for it.
# Sets libtorch and libtorch_beside_wheel (dependencies), libtorch_root, libtorch_version and libtorch_options.
fs = import('fs')
cpp = meson.get_compiler('cpp')

given = fs.expanduser(get_option('libtorch'))
if not fs.is_absolute(given)
  error('Say where libtorch is, as an absolute path: -Dlibtorch=DIR')
endif
roots = [given, given / 'libtorch', given / 'torch']
foreach minor : range(8, 30)
  foreach packages : ['/site-packages', 't/site-packages', '/dist-packages'] # t is free-threaded
    roots += given / 'lib/python3.@0@@1@/torch'.format(minor, packages)
  endforeach
endforeach
if fs.is_file(given / '__init__.py') # conda keeps the rest in the prefix
  roots += fs.parent(fs.parent(fs.parent(fs.parent(given))))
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
  libtorch_flags += ['-isystem', libtorch_root / folder]
endforeach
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
is_apple = host_machine.system() == 'darwin'
libtorch_files = []
foreach name : ['c10', 'torch_cpu', 'torch', 'torch_cuda', 'torch_hip', 'torch_xpu']
  file = libtorch_root / 'lib/lib@0@.@1@'.format(name, is_apple ? 'dylib' : 'so')
  if fs.is_file(file)
    libtorch_files += file
  elif name in ['c10', 'torch_cpu']
    error('This libtorch is incomplete:', file, 'is missing')
  endif
endforeach
libtorch_links = libtorch_files
if not is_apple
  libtorch_links = ['-Wl,--push-state,--no-as-needed'] + libtorch_files + ['-Wl,--pop-state']

  # Before 2.7, many builds used libstdc++'s old ABI. The name of a symbol tells which.
  new_abi = cpp.links(
    'extern "C" void _ZN3c1014DeviceTypeNameB5cxx11ENS_10DeviceTypeEb();\n' +
    'int main() { _ZN3c1014DeviceTypeNameB5cxx11ENS_10DeviceTypeEb(); }',
    args: [libtorch_files[0], '-Wl,--allow-shlib-undefined'],
    name: 'libtorch with the C++11 ABI',
  )
  libtorch_flags += '-D_GLIBCXX_USE_CXX11_ABI=@0@'.format(new_abi.to_int())
endif

libtorch = declare_dependency(
  compile_args: libtorch_flags,
  link_args: libtorch_links + ['-Wl,-rpath,' + libtorch_root / 'lib'],
)

# The front loads the accelerators' libraries, so one wheel serves every build of a release. Meson
# would add the folder of a library that is named by its path to the run path.
libtorch_beside_wheel = declare_dependency(
  compile_args: libtorch_flags + ['-ffile-prefix-map=@0@=torch'.format(libtorch_root)],
  link_args: [
    '-L' + libtorch_root / 'lib',
    '-lc10',
    '-ltorch_cpu',
    '-Wl,-rpath,@0@/../../torch/lib'.format(is_apple ? '@loader_path' : '$ORIGIN'),
  ],
)
