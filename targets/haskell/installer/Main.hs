{-# LANGUAGE CPP #-}

-- | Puts the shim and a libtorch for the CPU into the user's cache, where programs that use this package find them.
-- As cabal does, it leaves the download to curl.
module Main (main) where

import Control.Exception (IOException, bracket, bracket_, catch, throwIO)
import Control.Monad (forM_, unless, when)
import Data.Char (isHexDigit)
import Data.List (dropWhileEnd, isInfixOf, isPrefixOf)
import Data.Maybe (fromMaybe)
import GHC.Clock (getMonotonicTimeNSec)
import GHC.IO.Encoding (getFileSystemEncoding)
import Release (address, archives)
import System.Directory
import System.Environment (getArgs, getProgName)
import System.Exit (ExitCode (..), die, exitWith)
import System.FilePath
import System.IO (BufferMode (LineBuffering), hPutStrLn, hSetBuffering, hSetEncoding, stderr, stdout)
import System.IO.Error (ioeGetErrorString, isUserError, modifyIOError)
import System.Info (arch, os)
import System.Process (CreateProcess (cwd), createProcess, proc, readCreateProcess, terminateProcess, waitForProcess)
#ifndef mingw32_HOST_OS
import Control.Concurrent (myThreadId, throwTo)
import Control.Exception (AsyncException (UserInterrupt))
import System.Posix.Signals (Handler (Catch), installHandler, sigHUP, sigTERM)
#endif

-- | Makes the other signals that end a program clean up, as Ctrl-C does.
catchSignals :: IO ()
#ifdef mingw32_HOST_OS
catchSignals = pure ()
#else
catchSignals = do
  self <- myThreadId
  forM_ [sigTERM, sigHUP] $ \signal -> installHandler signal (Catch (throwTo self UserInterrupt)) Nothing
#endif

-- | An archive holds one folder, whose name is its own without this.
ending :: String
ending = ".tar.gz"

thisSystem :: String
thisSystem = rename os ++ "-" ++ rename arch
  where
    rename name = fromMaybe name (lookup name names)
    names = [("darwin", "osx"), ("mingw32", "win"), ("x86_64", "x64"), ("aarch64", "arm64")]

cacheFolder :: IO FilePath
cacheFolder
  | os == "darwin" = (</> "Library/Caches") <$> getHomeDirectory
  | otherwise = getXdgDirectory XdgCache ""

describe :: IOException -> String
describe problem = if isUserError problem then ioeGetErrorString problem else show problem

explaining :: String -> IO a -> IO a
explaining step = modifyIOError (\problem -> userError (step ++ ": " ++ describe problem))

-- | If this is interrupted, it waits until the program has ended, and so has stopped writing.
runIn :: FilePath -> String -> [String] -> IO ()
runIn folder program arguments = do
  status <- bracket start (\child -> terminateProcess child >> waitForProcess child) waitForProcess
  when (status /= ExitSuccess) $ fail (program ++ " failed, as it says above")
  where
    start = (\(_, _, _, child) -> child) <$> createProcess (proc program arguments) {cwd = Just folder}

checksumIn :: FilePath -> FilePath -> IO String
checksumIn folder file = concat . filter isChecksum . words <$> readCreateProcess command {cwd = Just folder} ""
  where
    isChecksum word = length word == 64 && all isHexDigit word
    command = case os of
      "mingw32" -> proc "certutil" ["-hashfile", file, "SHA256"]
      "darwin" -> proc "shasum" ["-a", "256", file]
      _ -> proc "sha256sum" [file]

-- | @from@ is the URL or the path of the archive, or of its folder.
fetch :: String -> String -> String -> FilePath -> IO ()
fetch name checksum from work = do
  isFolder <- doesDirectoryExist from
  let isUrl = any (`isPrefixOf` from) ["http://", "https://"]
      source = if isFolder || isUrl && not (ending `isInfixOf` from) then dropWhileEnd (== '/') from ++ "/" ++ name else from
      patience = ["--connect-timeout", "60", "--speed-limit", "1", "--speed-time", "60"]
  hPutStrLn stderr ("Fetching " ++ source)
  explaining ("cannot fetch " ++ source) $
    if isUrl
      then runIn work "curl" (["--fail", "--location", "--globoff", "--progress-bar", "-o", name, source] ++ patience)
      else copyFile source (work </> name)
  found <- checksumIn work name
  when (found /= checksum) $ fail (source ++ " has the checksum " ++ found ++ ", and this release expects " ++ checksum)

-- | Works beside the destination, which it makes in one step at the end.
put :: String -> String -> String -> FilePath -> IO ()
put name checksum from destination = do
  let (parent, partial) = splitFileName (destination <.> "partial-")
  work <- (\time -> parent </> partial ++ show time) <$> getMonotonicTimeNSec
  createDirectoryIfMissing True parent
  bracket_ (createDirectory work) (removePathForcibly work) $ do
    fetch name checksum from work
    hPutStrLn stderr "Unpacking"
    -- tar refuses a name that leads out of its folder.
    explaining ("cannot unpack " ++ name ++ " in " ++ parent ++ ", whose disk may be full") $
      runIn work "tar" ["--no-same-owner", "-xzf", name]
    renameDirectory (work </> take (length name - length ending) name) destination
  -- A run that was killed could not remove its own.
  others <- filter (partial `isPrefixOf`) <$> listDirectory parent
  forM_ others $ \other -> removePathForcibly (parent </> other)

install :: String -> IO ()
install from = do
  (name, checksum, folder) <- maybe (fail noArchive) pure (lookup thisSystem archives)
  destination <- (</> folder) <$> cacheFolder
  isThere <- doesPathExist destination
  unless isThere $ do
    when (null from) $ fail ("this release has no address for " ++ name ++ ". Say where it is with --from")
    -- If another run finishes first, this one fails, and all is well.
    put name checksum from destination `catch` \problem ->
      doesPathExist destination >>= (`unless` throwIO (problem :: IOException))
  putStrLn ((if isThere then "Already installed in " else "Installed in ") ++ destination)
  where
    noArchive = "this release has no archive for " ++ thisSystem ++ ". The README has other ways to get the shim"

main :: IO ()
main = do
  -- The locale may not be able to spell a path.
  encoding <- getFileSystemEncoding
  forM_ [stdout, stderr] (`hSetEncoding` encoding)
  hSetBuffering stderr LineBuffering
  catchSignals
  arguments <- getArgs
  usage <- (\name -> "usage: " ++ name ++ " [--from URL or path of the archive, or of its folder]") <$> getProgName
  let attempt from = install from `catch` \problem -> die ("error: " ++ describe problem ++ "\nNothing was installed.")
  case arguments of
    [] -> attempt address
    ["--from", from] -> attempt from
    ["--help"] -> putStrLn usage
    _ -> hPutStrLn stderr usage >> exitWith (ExitFailure 2)
