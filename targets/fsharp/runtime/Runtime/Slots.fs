/// Turns plain values into a call's arguments, and its results into plain values.
[<AutoOpen>]
module internal Atenbind.Slots

open System
open System.Collections.Generic
open System.Numerics
open System.Text
open Microsoft.FSharp.NativeInterop

module Slot =
    let inline ofBool (flag: bool) = Slot(Tag.Bool, (if flag then 1L else 0L), 0L)
    let inline ofInt (number: int64) = Slot(Tag.Int, number, 0L)
    let inline ofUnsigned (number: uint64) = Slot(Tag.Unsigned, int64 number, 0L)
    let inline ofFloat (number: float) = Slot(Tag.Float, BitConverter.DoubleToInt64Bits number, 0L)
    let ofDevice (device: Device) = Slot(Tag.Device, int64 device.Type, int64 (defaultArg device.Index -1))

    let inline ofData tag (data: nativeptr<'T>) (count: int) =
        Slot(tag, int64 (NativePtr.toNativeInt data), int64 count)

    let ofComplex (number: Complex) =
        Slot(Tag.Complex, BitConverter.DoubleToInt64Bits number.Real, BitConverter.DoubleToInt64Bits number.Imaginary)

    let ofScalar scalar =
        match scalar with
        | Scalar.Bool flag -> ofBool flag
        | Scalar.Int number -> ofInt number
        | Scalar.Float number -> ofFloat number
        | Scalar.Complex number -> ofComplex number
        | Scalar.Unsigned number -> ofUnsigned number

    let inline ofItems (call: Call) tag (items: seq<'T>) ([<InlineIfLambda>] convert: 'T -> Slot) =
        let items = Seq.toArray items
        let data = call.Reserve<Slot> items.Length

        for index in 0 .. items.Length - 1 do
            NativePtr.set data index (convert items[index])

        ofData tag data items.Length

    let ofEnum (choice: 'T) = ofInt (int64 (LanguagePrimitives.EnumToValue choice: int))
    let ofHandle (call: Call) (handle: #Handle) = call.OfHandle handle
    let ofList call (convert: 'T -> Slot) (items: seq<'T>) = ofItems call Tag.List items convert
    let ofTuple call (items: Slot[]) = ofItems call Tag.Tuple items id

    let ofOption (convert: 'T -> Slot) (value: 'T option) =
        if value.IsSome then convert value.Value else Slot(Tag.None, 0L, 0L)

    let ofDict call (ofKey: 'Key -> Slot) (ofItem: 'T -> Slot) (entries: seq<KeyValuePair<'Key, 'T>>) =
        let slots =
            [| for entry in entries do
                   ofKey entry.Key
                   ofItem entry.Value |]

        ofItems call Tag.Dict slots id

    let inline private widenList (call: Call) (items: 'T list) =
        let data = call.Reserve<int64> items.Length
        let mutable count = 0

        for item in items do
            NativePtr.set data count (int64 item)
            count <- count + 1

        ofData Tag.Ints data count

    let inline private widenArray (call: Call) (items: 'T[]) =
        let data = call.Reserve<int64> items.Length

        for index in 0 .. items.Length - 1 do
            NativePtr.set data index (int64 items[index])

        ofData Tag.Ints data items.Length

    let ofIntList (call: Call) (items: int list) = widenList call items

    let ofInts (call: Call) (ints: Ints) =
        match ints.Items with
        | :? list<int> as items -> ofIntList call items
        | :? list<int64> as items -> widenList call items
        | :? array<int> as items -> widenArray call items
        | :? array<int64> as items -> widenArray call items
        | _ -> Slot(Tag.None, 0L, 0L) // a null array is not an empty one

    let toBool (slot: Slot) = slot.Word <> 0L
    let toInt (slot: Slot) = slot.Word
    let toFloat (slot: Slot) = BitConverter.Int64BitsToDouble slot.Word
    let toComplex (slot: Slot) = Complex(toFloat slot, BitConverter.Int64BitsToDouble slot.Extra)
    let toDevice (slot: Slot) = Device(enum (int slot.Word), int slot.Extra)
    let toHandle (slot: Slot) =
        if slot.Tag = Tag.Handle || slot.Tag = Tag.Object then uint64 slot.Word else 0UL

    let toString (slot: Slot) =
        Encoding.UTF8.GetString(NativePtr.ofNativeInt<byte> (nativeint slot.Word), int slot.Extra)

    let toScalar (slot: Slot) =
        match slot.Tag with
        | Tag.Bool -> Scalar.Bool(toBool slot)
        | Tag.Int -> Scalar.Int slot.Word
        | Tag.Unsigned -> Scalar.Unsigned(uint64 slot.Word)
        | Tag.Float -> Scalar.Float(toFloat slot)
        | Tag.Complex -> Scalar.Complex(toComplex slot)
        | _ -> raise (TorchException(ErrorKind.Type, "", "a result is not a number"))

    let toEnum<'T when 'T: enum<int>> (slot: Slot) : 'T = LanguagePrimitives.EnumOfValue(int slot.Word)
    let toBytes (slot: Slot) = ReadOnlySpan<byte>(IntPtr(slot.Word).ToPointer(), Checked.int slot.Extra).ToArray()

    let isNone (slot: Slot) = slot.Tag = Tag.None || (slot.Tag = Tag.Handle && slot.Word = 0L)
    let toOption (convert: Slot -> 'T) (slot: Slot) = if isNone slot then None else Some(convert slot)

    /// Of a list, a tuple or a dict.
    let item (slot: Slot) (index: int) = NativePtr.get (NativePtr.ofNativeInt<Slot> (nativeint slot.Word)) index

    let toItems (convert: Slot -> 'T) (slot: Slot) : 'T[] =
        Array.init (int slot.Extra) (fun index -> convert (item slot index))

    let toDict (toKey: Slot -> 'Key) (toItem: Slot -> 'T) (slot: Slot) =
        let entries = OrderedDictionary<'Key, 'T>(int slot.Extra / 2)

        for index in 0..2 .. int slot.Extra - 2 do
            entries[toKey (item slot index)] <- toItem (item slot (index + 1))

        entries

type Call with
    member call.Omitted() = call.Add(Slot(Tag.Omitted, 0L, 0L))
    member call.None() = call.Add(Slot(Tag.None, 0L, 0L))
    member call.Bool(flag) = call.Add(Slot.ofBool flag)
    member call.Int(number) = call.Add(Slot.ofInt number)
    member call.Float(number) = call.Add(Slot.ofFloat number)
    member call.Scalar(number) = call.Add(Slot.ofScalar number)
    member call.String(text) = call.Add(call.OfString text)
    member call.Device(device) = call.Add(Slot.ofDevice device)
    member call.IntList(items) = call.Add(Slot.ofInts call items)
    member call.LiteralList(items) = call.Add(Slot.ofIntList call items)
    member call.IntArray(items: int64[]) = call.IntList(Ints.op_Implicit items)
    member call.Repeated(item: int64, count: int) = call.IntArray(Array.create count item)

    member call.RepeatedOrDefault(item: int64 option, count: int) =
        if item.IsSome then call.Repeated(item.Value, count) else call.Omitted()

    member call.Bytes(data) = call.Add(call.OfBytes data)
    member call.BoolList(items) = call.Add(Slot.ofItems call Tag.List items Slot.ofBool)
    member call.FloatList(items) = call.Add(Slot.ofItems call Tag.List items Slot.ofFloat)
    member call.ScalarList(items) = call.Add(Slot.ofItems call Tag.List items Slot.ofScalar)
    member call.StringList(items) = call.Add(Slot.ofItems call Tag.List items call.OfString)

    /// Converts the next result, and frees the memory of its strings and lists.
    member call.TakeWith(convert: Slot -> 'T) : 'T =
        let mutable slot = call.Take()
        let result = convert slot
        Native.atb_value_free &&slot
        result

    /// Skips the next result if it is None.
    member call.TakeOption(take: unit -> 'T) : 'T option =
        if Slot.isNone call.Next then
            call.Take() |> ignore
            None
        else
            Some(take ())

    member call.TakeBool() = Slot.toBool (call.Take())
    member call.TakeInt() = Slot.toInt (call.Take())
    member call.TakeFloat() = Slot.toFloat (call.Take())
    member call.TakeScalar() = Slot.toScalar (call.Take())
    member call.TakeString() = call.TakeWith Slot.toString
    member call.TakeBytes() = call.TakeWith Slot.toBytes
    member call.TakeDevice() = Slot.toDevice (call.Take())
    member call.TakeIntList() = call.TakeWith(Slot.toItems Slot.toInt)
    member call.TakeBoolList() = call.TakeWith(Slot.toItems Slot.toBool)
    member call.TakeFloatList() = call.TakeWith(Slot.toItems Slot.toFloat)
    member call.TakeScalarList() = call.TakeWith(Slot.toItems Slot.toScalar)
    member call.TakeStringList() = call.TakeWith(Slot.toItems Slot.toString)

module Printing =
    /// Calls an object's to_text. Debuggers and loggers print anything, so it does not raise for a freed one.
    let text (id: uint64) (defaulted: int) (handle: Handle) : string =
        try
            let call = Call.Start id
            call.Add(call.OfHandle handle) |> ignore

            for _ in 1..defaulted do
                call.Omitted() |> ignore

            call.Run(1).TakeString()
        with :? TorchException as error when error.Kind = ErrorKind.Handle ->
            handle.GetType().Name + "(freed)"
