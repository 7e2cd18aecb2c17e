# pip keeps NVIDIA's headers beside torch, conda in the prefix, and a toolkit under /usr/local.
cuda_folders = [libtorch_root / 'targets' / host_machine.cpu_family() + '-linux', libtorch_root / 'targets/sbsa-linux']
foreach package : ['cu13', 'nccl', 'cuda_runtime', 'cuda_nvcc', 'cuda_cccl', 'cublas', 'cusparse', 'cusolver']
  cuda_folders += libtorch_root / '../nvidia' / package
endforeach
nccl_flags = ['-DUSE_C10D_NCCL']
foreach folder : cuda_folders + [libtorch_root / '../triton/backends/nvidia', '/usr/local/cuda']
  nccl_flags += fs.is_dir(folder / 'include') ? ['-isystem', folder / 'include'] : []
endforeach

has_nccl = cpp.check_header(
  'torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp',
  args: nccl_flags + libtorch_flags + ['-std=c++' + libtorch_standard],
)
if has_nccl
  shared_module(
    'atenbind_nccl',
    'module.cpp',
    cpp_args: nccl_flags,
    link_args: ['-L' + libtorch_root / 'lib', '-ltorch_cuda', '-lc10_cuda'],
    dependencies: backend_libtorch,
    override_options: libtorch_options + ['optimization=g'],
    install: true,
    install_dir: library_folder,
  )
else
  warning('The shim will lack NCCL, since the headers of CUDA or NCCL were not found.',
          'With pip, install cuda-toolkit[cccl] beside torch. Otherwise CXXFLAGS can name them.')
endif
summary({'nccl': has_nccl})
