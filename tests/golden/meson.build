# each target's output for small fixtures (ACCEPT=1 takes the new output); needs no libtorch
foreach target : languages
  test('golden_files', find_program('run'), args: [atenbind, target], suite: ['golden', target], timeout: 600)
endforeach
