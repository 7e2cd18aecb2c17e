# Calling back into the host. atenbind/abi.h has the protocol.
header: core/callbacks.h

callbacks:
  - func: Block() -> ()
    doc: is code that runs before the call which takes it returns, in the caller's scope.
    non_escaping: true
  - func: TensorFunction(Tensor[] inputs) -> Tensor[]
    doc: computes tensors from tensors.
    non_escaping: true
  - func: WarningHandler(str message) -> ()
    doc: receives a warning of libtorch's.

functions:
  - func: callback_fail(Loan error, str message) -> ()
    doc: ends the callback that is running with an error of the host's.
    internal: true
  - func: raise_error(ErrorKind kind, str message) -> ()
    doc: always fails, with this kind and message.
    internal: true
  - func: set_warning_handler(WarningHandler? handler) -> ()
    doc: has each warning go to a handler, as the call that caused it ends. The handler's error becomes the call's. With none, each distinct warning is printed once.
    header: core/warnings.h
