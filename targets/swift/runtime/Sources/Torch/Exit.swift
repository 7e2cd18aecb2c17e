// On Linux an asynchronous `main` gives up the main thread, and ends by calling `exit` on one of
// Dispatch's. The shim cannot see that coming, and no handler would run before the destructors that
// libtorch registers as it goes. So this `exit` tells the shim, and then calls the C library's.

#if canImport(Glibc)
  internal import CTorch
  internal import Glibc

  @_cdecl("exit") @usableFromInline @_semantics("optimize.no.crossmodule")
  func exitAfterTellingShim(_ status: Int32) {
    typealias Exit = @convention(c) (Int32) -> Void
    let next = UnsafeMutableRawPointer(bitPattern: -1)  // RTLD_NEXT, which Swift does not import
    atb_prepare_exit()
    unsafeBitCast(dlsym(next, "exit"), to: Exit.self)(status)
  }
#endif
