/// Finds libatenbind, which then loads libtorch.
module internal Atenbind.Loader

open System
open System.Diagnostics
open System.IO
open System.Runtime.InteropServices

let private fileName () =
    if OperatingSystem.IsWindows() then "libatenbind.dll"
    elif OperatingSystem.IsMacOS() then "libatenbind.dylib"
    else "libatenbind.so"

let private thisSystem () =
    let family =
        if OperatingSystem.IsWindows() then "win"
        elif OperatingSystem.IsMacOS() then "osx"
        else "linux"

    family + "-" + (string RuntimeInformation.ProcessArchitecture).ToLowerInvariant()

type private Init = delegate of int64 * [<MarshalAs(UnmanagedType.LPUTF8Str)>] libtorch: string -> nativeint

// The shim's advice is about LD_PRELOAD, but a .NET program often has a simpler way out.
let private withAdvice (reason: string) =
    if reason.Contains "libstdc++" && Path.GetFileName Environment.ProcessPath <> "dotnet" then
        reason
        + "\nThis program's launcher loaded the system's libstdc++. With conda's .NET SDK, start it as "
        + "`dotnet PROGRAM.dll`, or put <UseAppHost>false</UseAppHost> in its project."
    else
        reason

/// A shim that has loaded may be of no use, as when its libtorch is missing.
let private start (path: string) (library: nativeint) =
    match NativeLibrary.TryGetExport(library, "atb_init") with
    | false, _ -> Error(path + " is there, but it is no shim")
    | true, init ->
        match Marshal.GetDelegateForFunctionPointer<Init>(init).Invoke(Shim.AbiVersion, Shim.LibtorchVersion) with
        | 0n -> Ok library
        | error ->
            let fields = NativeInterop.NativePtr.read (NativeInterop.NativePtr.ofNativeInt<ErrorFields> error)
            Error(path + " is there, but " + withAdvice (Marshal.PtrToStringUTF8 fields.Message))

let private loadFile (path: string) =
    try
        start path (NativeLibrary.Load path)
    with :? DllNotFoundException | :? BadImageFormatException as error ->
        // The last line is the system loader's own reason.
        Error(error.Message.Trim().Split('\n') |> Array.last)

// Unless it is told otherwise, Windows looks in the current folder and on PATH.
let private loadByName () =
    if OperatingSystem.IsWindows() then
        match NativeLibrary.TryLoad(fileName (), typeof<Slot>.Assembly, DllImportSearchPath.SafeDirectories) with
        | true, library -> start (fileName ()) library
        | false, _ -> Error(fileName () + ": it was not found")
    else
        loadFile (fileName ())

let private askPkgConfig () =
    let command = ProcessStartInfo("pkg-config", [ "--variable=libdir"; "atenbind" ])
    command.RedirectStandardOutput <- true
    command.RedirectStandardError <- true

    try
        use child = Process.Start command
        let folder = child.StandardOutput.ReadToEnd().Trim()
        child.WaitForExit()

        if child.ExitCode = 0 then
            Ok(folder.Replace("\\ ", " "))
        else
            Error "it does not know the package atenbind"
    with :? ComponentModel.Win32Exception ->
        Error "it is not installed"

let private variable name =
    match Environment.GetEnvironmentVariable name with
    | null -> ""
    | value -> value

let private inFolder (place: string) folder =
    place, fun () -> loadFile (Path.Combine(folder, fileName ()))

let private ruledOut (place: string) (reason: string) : string * (unit -> Result<nativeint, string>) =
    place, fun () -> Error reason

// A shim that a package carries is copied below the program. A script uses it where NuGet unpacked it: in this
// package, or in the same version of the system's runtime package.
let private besideExecutable () =
    let assembly = typeof<Slot>.Assembly.Location.Replace(Path.DirectorySeparatorChar, '/')

    let roots =
        [ AppContext.BaseDirectory
          if assembly.Contains "/lib/net" then
              let own = assembly.Substring(0, assembly.LastIndexOf "/lib/net")
              own
              Path.Combine(Path.GetDirectoryName own + ".runtime." + thisSystem (), Path.GetFileName own) ]

    [ inFolder "beside the executable" AppContext.BaseDirectory
      for root in roots do
          let carried = Path.Combine(root, "runtimes", thisSystem (), "native")

          if File.Exists(Path.Combine(carried, fileName ())) then
              inFolder "beside the executable" carried ]

// The wheel's place in a prefix, and then meson's.
let private inPrefix name =
    match variable name with
    | "" -> [ ruledOut name "it is not set" ]
    | prefix when not (Path.IsPathFullyQualified prefix) -> [ ruledOut name "it is not an absolute path" ]
    | prefix when OperatingSystem.IsWindows() ->
        [ inFolder name (prefix + "/Lib/site-packages/atenbind/lib")
          inFolder name (prefix + "/lib") ]
    | prefix ->
        let lib = prefix + "/lib"

        let pythons =
            try
                Directory.GetDirectories(lib, "python3*") |> Array.sort
            with :? IOException | :? UnauthorizedAccessException ->
                [||]

        [ for python in pythons do
              if isNull (DirectoryInfo python).LinkTarget then
                  inFolder name (python + "/site-packages/atenbind/lib")
          inFolder name lib ]

// macOS always looks in the current folder. Linux does if the library path has a relative entry,
// which an empty one is.
let private systemWouldUseCurrentFolder () =
    match variable "LD_LIBRARY_PATH" with
    | _ when OperatingSystem.IsMacOS() -> File.Exists(fileName ())
    | _ when OperatingSystem.IsWindows() -> false
    | "" -> false
    | path ->
        path.Split(':', ';')
        |> Array.exists (fun entry -> not (Path.IsPathRooted entry) && File.Exists(Path.Combine(entry, fileName ())))

let private runtimeFolder () =
    Shim.runtimes () |> List.tryFind (fst >> (=) (thisSystem ())) |> Option.map snd

// Where the other languages' installers put the runtime.
let private inCache (folder: string) =
    let root, below =
        if OperatingSystem.IsWindows() then variable "LOCALAPPDATA", ""
        elif OperatingSystem.IsMacOS() then variable "HOME", "/Library/Caches"
        elif variable "XDG_CACHE_HOME" <> "" then variable "XDG_CACHE_HOME", ""
        else variable "HOME", "/.cache"

    if Path.IsPathFullyQualified root then
        inFolder "the user's cache" (root + below + "/" + folder)
    else
        ruledOut "the user's cache" "its folder is not known"

// A portable package looks where the other languages' search.h does, and says the same.
let private places () =
    match variable "ATENBIND_LIBRARY" with
    | "" ->
        [ ruledOut "ATENBIND_LIBRARY" "it is not set"
          yield! besideExecutable ()
          if Shim.IsPortable then
              yield! inPrefix "VIRTUAL_ENV"
              yield! inPrefix "CONDA_PREFIX"
          else
              "pkg-config", fun () -> askPkgConfig () |> Result.bind (fun folder -> snd (inFolder "" folder) ())
          if Shim.IsPortable && systemWouldUseCurrentFolder () then
              ruledOut "the system's loader" "not asked, since it would use the current folder"
          else
              "the system's loader", loadByName
          if Shim.IsPortable then
              yield! runtimeFolder () |> Option.map inCache |> Option.toList ]
    // Whoever names a file does not want another one in its place.
    | file -> [ ("ATENBIND_LIBRARY", fun () -> loadFile file) ]

let private remedies () =
    if variable "ATENBIND_LIBRARY" <> "" then
        [ "Set ATENBIND_LIBRARY to a shim that works, or unset it." ]
    elif not Shim.IsPortable then
        [ "Build and install the generated C package. Then add its lib/pkgconfig folder to "
          + "PKG_CONFIG_PATH, or set ATENBIND_LIBRARY to the library's file." ]
    elif (runtimeFolder ()).IsNone && Shim.Wheel = "" then
        [ "This package names no shim to download for " + thisSystem () + ". Its README says how to build one." ]
    else
        [ if (runtimeFolder ()).IsSome then
              "To get the shim with a libtorch for the CPU, run this once:\n  " + Shim.installer (thisSystem ())
          if Shim.Wheel <> "" then
              "To get the shim with PyTorch, activate a virtualenv and run:\n  pip install \"" + Shim.Wheel + "\"" ]

let rec private search tried places =
    match places with
    | (place, attempt) :: rest ->
        match attempt () with
        | Ok library -> Ok library
        | Error reason -> search (tried + "\n  " + place + ": " + reason) rest
    | [] -> Error(String.Join("\n", "cannot load the shim, " + fileName () + ". Tried:" + tried :: remedies ()))

let private bind (library: nativeint) =
    let resolve name _ _ = if name = Native.Library then library else 0n
    NativeLibrary.SetDllImportResolver(typeof<Slot>.Assembly, DllImportResolver resolve)

let private outcome = lazy (search "" (places ()) |> Result.map bind)

/// Must come before any use of Native. If loading failed, every call raises that failure.
let ensureLoaded () =
    match outcome.Value with
    | Ok() -> ()
    | Error reason -> raise (TorchException(ErrorKind.Load, "", reason))
