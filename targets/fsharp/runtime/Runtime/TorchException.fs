namespace Atenbind

open System
open System.Runtime.InteropServices

/// Keeps an atb_error, because its backtrace is too slow to read before someone asks.
[<Sealed>]
type internal NativeError(error: nativeint) =
    member this.ReadBacktrace() =
        let text = Marshal.PtrToStringUTF8(Native.atb_error_backtrace error)
        GC.KeepAlive this
        text

    override _.Finalize() = Native.atb_error_free error

/// An error from libtorch or from the binding. The process is unharmed.
[<Sealed>]
type TorchException private (kind: ErrorKind, operator: string, reason: string, backtrace: Lazy<string>) =
    inherit Exception(if operator = "" then reason else operator + ": " + reason)

    internal new(kind, operator, reason) = TorchException(kind, operator, reason, lazy "")

    /// What kind of thing went wrong.
    member _.Kind = kind

    /// The operator that failed, such as "add.Tensor", or "" if none was called.
    member _.Operator = operator

    /// libtorch's message, without the operator's name.
    member _.Reason = reason

    /// The C++ backtrace, or "". The first use is slow.
    member _.Backtrace = backtrace.Value

    /// Takes over an atb_error, and gives it the name that the caller knows if that is not null.
    static member internal Of(error: nativeint, name: string) =
        let fields = NativeInterop.NativePtr.read (NativeInterop.NativePtr.ofNativeInt<ErrorFields> error)
        let operator = if isNull name then Marshal.PtrToStringUTF8 fields.Operator else name
        let reason = Marshal.PtrToStringUTF8 fields.Message

        if fields.HasBacktrace = 0L then
            Native.atb_error_free error
            TorchException(enum (int fields.Kind), operator, reason)
        else
            let owner = NativeError error
            TorchException(enum (int fields.Kind), operator, reason, lazy (owner.ReadBacktrace()))

    static member internal Of(error: nativeint) = TorchException.Of(error, null)
