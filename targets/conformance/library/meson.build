# The library that judges a driver, built against one libtorch. conform.py builds it.
project(
  'atenbind-conformance',
  'cpp',
  default_options: ['warning_level=2', 'debug=false', 'optimization=0', 'b_vscrt=md'],
)

subdir('libtorch')

shared_library(
  'conformance',
  'arguments.cpp',
  'protocol.cpp',
  'samples.cpp',
  'relay.cpp',
  'replay.cpp',
  name_prefix: 'lib',
  name_suffix: 'so',
  dependencies: libtorch,
  override_options: libtorch_options + ['unity=on'],
)
