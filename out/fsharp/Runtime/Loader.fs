/// Finds libatenbind, which then loads libtorch.
module internal Atenbind.Loader

open System
open System.Diagnostics
open System.IO
open System.Runtime.InteropServices

let private fileName () =
    if OperatingSystem.IsWindows() then "atenbind.dll"
    elif OperatingSystem.IsMacOS() then "libatenbind.dylib"
    else "libatenbind.so"

let private loadFile (path: string) =
    try
        Ok(NativeLibrary.Load path)
    with :? DllNotFoundException | :? BadImageFormatException as error ->
        // The last line is the system loader's own reason.
        Error(error.Message.Trim().Split('\n') |> Array.last)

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

let private places () =
    let inFolder folder = loadFile (Path.Combine(folder, fileName ()))

    match Environment.GetEnvironmentVariable "ATENBIND_LIBRARY" with
    | null
    | "" ->
        [ "ATENBIND_LIBRARY", fun () -> Error "it is not set"
          "the application's folder", fun () -> inFolder AppContext.BaseDirectory
          "pkg-config", fun () -> askPkgConfig () |> Result.bind inFolder
          "the system's search path", fun () -> loadFile (fileName ()) ]
    // Whoever names a file does not want another one in its place.
    | file -> [ "ATENBIND_LIBRARY", fun () -> loadFile file ]

let rec private search tried places =
    match places with
    | (place, attempt) :: rest ->
        match attempt () with
        | Ok library -> Ok library
        | Error reason -> search (tried + "\n  " + place + ": " + reason) rest
    | [] ->
        Error(
            "cannot load the shim, " + fileName () + ". Tried:" + tried
            + "\nBuild and install the generated C package. Then add its lib/pkgconfig folder to "
            + "PKG_CONFIG_PATH, or set ATENBIND_LIBRARY to the library's file."
        )

// The shim's advice is about LD_PRELOAD, but a .NET program often has a simpler way out.
let private withAdvice (reason: string) =
    if reason.Contains "libstdc++" && Path.GetFileName Environment.ProcessPath <> "dotnet" then
        reason
        + "\nThis program's launcher loaded the system's libstdc++. With conda's .NET SDK, start it as "
        + "`dotnet PROGRAM.dll`, or put <UseAppHost>false</UseAppHost> in its project."
    else
        reason

let private start (library: nativeint) =
    let resolve name _ _ = if name = Native.Library then library else 0n
    NativeLibrary.SetDllImportResolver(typeof<Slot>.Assembly, DllImportResolver resolve)

    match Native.atb_init (Native.AbiVersion, Shim.LibtorchVersion) with
    | 0n -> Ok()
    | error -> Error(withAdvice (TorchException.Of error).Reason)

let private outcome = lazy (search "" (places ()) |> Result.bind start)

/// Must come before any use of Native. If loading failed, every call raises that failure.
let ensureLoaded () =
    match outcome.Value with
    | Ok() -> ()
    | Error reason -> raise (TorchException(ErrorKind.Load, "", reason))
