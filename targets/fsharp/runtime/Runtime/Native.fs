// The declarations of the shim's abi.h.
namespace Atenbind

open System.Runtime.InteropServices

/// An atb_value.
[<Struct; NoComparison; NoEquality>]
type internal Slot =
    val Tag: int64
    val Word: int64
    val Extra: int64
    new(tag, word, extra) = { Tag = tag; Word = word; Extra = extra }

/// An atb_frame.
[<Struct; NoComparison; NoEquality>]
type internal Frame =
    { Function: uint64
      Scope: uint64
      Modes: uint64
      Arguments: nativeptr<Slot>
      Results: nativeptr<Slot>
      mutable Flags: uint64 }

/// The start of an atb_error.
[<Struct; NoComparison; NoEquality>]
type internal ErrorFields =
    { Kind: int64
      Operator: nativeint
      Message: nativeint
      HasBacktrace: int64 }

// A C bool is a byte here, so that no call needs a marshalling stub.
module internal Native =
    [<Literal>]
    let Library = "atenbind"

    [<DllImport(Library)>]
    extern nativeint atb_call(Frame* frame)

    [<DllImport(Library)>]
    extern byte atb_free(uint64 handle)

    [<DllImport(Library)>]
    extern void atb_free_many(uint64* handles, int64 count)

    [<DllImport(Library)>]
    extern void atb_set_collector(nativeint collector)

    [<DllImport(Library)>]
    extern void atb_collect()

    [<DllImport(Library)>]
    extern void atb_prepare_exit()

    [<DllImport(Library)>]
    extern nativeint atb_error_backtrace(nativeint error)

    [<DllImport(Library)>]
    extern uint64 atb_error_cause(nativeint error, nativeint lender)

    [<DllImport(Library)>]
    extern int64 atb_take_returned(nativeint lender, uint64* tokens, int64 room)

    [<DllImport(Library)>]
    extern void atb_error_free(nativeint error)

    [<DllImport(Library)>]
    extern void atb_value_free(Slot* value)

    [<DllImport(Library)>]
    extern uint64 atb_scope_open(uint64 parent)

    [<DllImport(Library)>]
    extern uint64 atb_scope_close(uint64 scope)

    [<DllImport(Library)>]
    extern byte atb_scope_keep(uint64 scope, uint64 handle)

    [<DllImport(Library)>]
    extern byte atb_unscope(uint64 handle)

    [<DllImport(Library)>]
    extern uint64 atb_modes_with_grad(uint64 modes, byte enabled)

    [<DllImport(Library)>]
    extern uint64 atb_modes_with_inference(uint64 modes, byte enabled)

    [<DllImport(Library)>]
    extern void atb_modes_hold(uint64 modes)

    [<DllImport(Library)>]
    extern void atb_modes_release(uint64 modes)

    [<DllImport(Library)>]
    extern nativeint atb_modes_set_autocast(uint64& modes, int64 deviceType, int64 dtype)
