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

module internal Tag =
    [<Literal>]
    let Omitted = 0L

    [<Literal>]
    let None = 1L

    [<Literal>]
    let Bool = 2L

    [<Literal>]
    let Int = 3L

    [<Literal>]
    let Float = 4L

    [<Literal>]
    let Complex = 5L

    [<Literal>]
    let Handle = 6L

    [<Literal>]
    let Device = 7L

    [<Literal>]
    let String = 8L

    [<Literal>]
    let Bytes = 9L

    [<Literal>]
    let List = 10L

    [<Literal>]
    let Tuple = 11L

    [<Literal>]
    let Dict = 12L

    [<Literal>]
    let Ints = 14L

    [<Literal>]
    let Unsigned = 18L

    [<Literal>]
    let Object = 19L

module internal ObjectKind =
    [<Literal>]
    let Generator = 1L

    [<Literal>]
    let Storage = 2L

    [<Literal>]
    let Stream = 3L

module internal Flag =
    [<Literal>]
    let Scoped = 2UL

    [<Literal>]
    let Collect = 4UL

    [<Literal>]
    let Retry = 8UL

    [<Literal>]
    let AllTags = 16UL

    [<Literal>]
    let Wait = 32UL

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

    [<Literal>]
    let AbiVersion = 1L

    [<DllImport(Library)>]
    extern nativeint atb_init(int64 abiVersion, [<MarshalAs(UnmanagedType.LPUTF8Str)>] string libtorchVersion)

    [<DllImport(Library)>]
    extern nativeint atb_call(Frame* frame)

    [<DllImport(Library)>]
    extern byte atb_free(uint64 handle)

    [<DllImport(Library)>]
    extern void atb_collected()

    [<DllImport(Library)>]
    extern void atb_prepare_exit()

    [<DllImport(Library)>]
    extern nativeint atb_error_backtrace(nativeint error)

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
    extern nativeint atb_modes_set_autocast(uint64& modes, int64 deviceType, int64 dtype)
