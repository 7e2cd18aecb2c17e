# The numbers of atenbind/abi.h, which says what they mean. Targets write their constants from
# these, and the shim does not compile if the two disagree. The ABI only grows.
version: 1

tags:
  omitted: 0
  none: 1
  bool: 2
  int: 3
  float: 4
  complex: 5
  handle: 6
  device: 7
  string: 8
  bytes: 9
  list: 10
  tuple: 11
  dict: 12
  bools: 13
  ints: 14
  floats: 15
  handles: 16
  strings: 17
  unsigned: 18
  object: 19
  loan: 20

flags:
  use_thread: 1
  scoped: 2
  collect: 4
  retry: 8
  wait: 32
  may_decline: 64
  declined: 128
  returned: 256
  waits: 512
  only_quick: 1024
  small: 2048
  calls_back: 4096

object_kinds:
  script: 0
  generator: 1
  storage: 2
  stream: 3
