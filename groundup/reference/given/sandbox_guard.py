"""Keep a program to its own folder, off the network, and from starting other programs.

`run_python` copies this file in as the child's `sitecustomize`. So it runs first and then steps aside, and the
program's tracebacks are those of a plain run. It stops accidents: compiled code, or a program that sets out to,
can get past it.

Python does not always say which folder a relative path starts from. So no such folder may lie outside: the program
cannot move to one, open one, or make a symbolic link, and a path with an unknown start may not go up.
"""

import os
import sys
from collections.abc import Callable
from types import FrameType

TYPE_CHECKING = False  # typing is slow to import, and this runs before every program
if TYPE_CHECKING:
    from typing import Any

# These go into prompts, so they name no path.
FILES = "this program may not use files outside its own folder"
LINKS = "this program may not make links"
NETWORK = "this program may not use the network"
PROGRAMS = "this program may not start or stop other programs"
SYSTEM = "this program may not call the system directly"

# Audit events. Each of USES begins with that many paths.
READS = ("os.listdir", "os.scandir", "os.getxattr", "os.listxattr")
USES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.truncate": 1, "os.rename": 2, "os.link": 2}
USES |= {"shutil.rmtree": 1, "_winapi.CreateFile": 1, "_winapi.CopyFile2": 2}
ALTERS = ("os.chmod", "os.chown", "os.chflags", "os.utime", "os.setxattr", "os.removexattr")
NEVER = {
    **dict.fromkeys(["os.symlink", "_winapi.CreateJunction"], LINKS),
    **dict.fromkeys(["os.system", "os.exec", "os.fork", "os.forkpty", "os.spawn", "os.posix_spawn"], PROGRAMS),
    **dict.fromkeys(["subprocess.Popen", "os.startfile", "os.killpg", "webbrowser.open"], PROGRAMS),
    **dict.fromkeys(["_winapi.CreateProcess", "_winapi.TerminateProcess"], PROGRAMS),
    **dict.fromkeys(["winreg.CreateKey", "winreg.DeleteKey", "winreg.DeleteValue", "winreg.SetValue"], SYSTEM),
    "sqlite3.load_extension": SYSTEM,
}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
LIBRARY_NAMES = ("site-packages", "dist-packages", "lib-dynload", "DLLs")
# What libraries read about the machine: time zones, media types, the processor and the system's version.
SYSTEM_FILES = ["/dev/urandom", "/etc/localtime", "/usr/share/zoneinfo", "/etc/mime.types", "/etc/apache2/mime.types"]
SYSTEM_FILES += ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/self/maps", "/sys/devices/system/cpu"]
SYSTEM_FILES += ["/etc/os-release", "/System/Library/CoreServices/SystemVersion.plist"]
SQLITE_OK, SQLITE_DENY, SQLITE_ATTACH = 0, 1, 24

Name = str | bytes | int | None  # a path, or a descriptor that was checked when it was opened


class Guard:
    def __init__(self) -> None:
        self.own = [_real(os.curdir), _real(os.devnull)]
        # Not all of sys.path: an editable install puts the course's folder there, with its .env.
        libraries = [folder for folder in sys.path if os.path.basename(folder) in LIBRARY_NAMES]
        readable = [sys.argv[0], os.path.dirname(os.__file__), *libraries, *SYSTEM_FILES]
        self.readable = [form(path) for path in readable for form in (_real, _absolute)]

    def audit(self, event: str, arguments: tuple) -> None:
        if event == "open":
            self._open(*arguments)
        elif event in READS:
            self._read(arguments[0])
        elif event == "os.chdir":
            self._use(arguments[0], from_cwd=True)
        elif event in USES:
            for path in arguments[: USES[event]]:
                self._use(path)
        elif event in ALTERS:
            _allow(not isinstance(arguments[0], int), FILES)  # it may be a library's file, opened only to read
            self._use(arguments[0])
        elif event in NEVER:
            raise PermissionError(NEVER[event])
        elif event == "os.kill":
            _allow(arguments[0] == os.getpid(), PROGRAMS)
        elif event == "sqlite3.connect":
            _allow(self.is_own_database(os.fsdecode(arguments[0])), FILES)
        elif event.startswith("socket.") and event != "socket.gethostname":
            # asyncio wakes itself through a pair of sockets.
            _allow(_called_from("socket", "socketpair", "_fallback_socketpair"), NETWORK)
        elif event.startswith(("ctypes.dlopen", "ctypes.dlsym", "ctypes.call_function")):
            # ctypes itself, and packages such as torch, load compiled code while they are imported.
            _allow(_called_from("_frozen_importlib", "_find_and_load"), SYSTEM)

    def is_own_database(self, name: str | None) -> bool:
        if name is None:  # it is worked out by the query
            return False
        if name.startswith("file:"):
            from urllib.parse import unquote, urlsplit

            name = unquote(urlsplit(name).path)
        return _within(_real(name), self.own)

    def _open(self, path: Name, mode: str | None, flags: int) -> None:
        if path is None or isinstance(path, int):
            return
        from_cwd = mode is not None  # os.open gives no mode, and does not tell of its dir_fd
        if flags & WRITING or set(mode or "") & set("wax+") or (not from_cwd and os.path.isdir(path)):
            self._use(path, from_cwd)
        else:
            _allow(from_cwd or not _climbs(path), FILES)
            self._read(path)

    def _use(self, path: Name, from_cwd: bool = False) -> None:
        if path is not None and not isinstance(path, int):
            _allow(_within(_real(path), self.own) and (from_cwd or not _climbs(path)), FILES)

    def _read(self, path: Name) -> None:
        if path is not None and not isinstance(path, int):
            # Some installers fill a library's folder with links.
            _allow(_within(_absolute(path), self.readable) or _within(_real(path), self.own + self.readable), FILES)


def _allow(allowed: bool, refusal: str) -> None:
    if not allowed:
        raise PermissionError(refusal)


def _real(path: str | bytes) -> str:
    return os.path.normcase(os.path.realpath(os.fsdecode(path)))


def _absolute(path: str | bytes) -> str:
    return os.path.normcase(os.path.abspath(os.fsdecode(path)))


def _within(path: str, places: list[str]) -> bool:
    return any(path == place or path.startswith(place + os.sep) for place in places)


def _climbs(path: str | bytes) -> bool:
    return not os.path.isabs(path) and os.pardir in os.fsdecode(path).split("/")


def _called_from(module: str, *functions: str) -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and not (frame.f_code.co_name in functions and frame.f_globals is vars(sys.modules.get(module, sys))):
        frame = frame.f_back
    return frame is not None


def _refuser(refusal: str) -> Callable[..., None]:
    return lambda *_, **__: _allow(False, refusal)


def _close_unaudited_ways(guard: Guard) -> None:
    """These reach files or start programs, and raise no audit event."""
    if sys.platform != "win32":
        import _posixsubprocess

        vars(_posixsubprocess).update(fork_exec=_refuser(PROGRAMS))  # multiprocessing calls it
        vars(os).update({name: _refuser(SYSTEM) for name in ("mkfifo", "mknod", "chroot") if hasattr(os, name)})
    sys.modules.update(dict.fromkeys(["_dbm", "_gdbm"]))  # type: ignore[arg-type]  # shelve then uses ordinary files
    try:
        import _sqlite3
    except ImportError:
        return
    connect = _sqlite3.connect

    def authorize(action: int, name: str | None, *_: object) -> int:
        """ATTACH and VACUUM INTO name a second file."""
        return SQLITE_DENY if action == SQLITE_ATTACH and not guard.is_own_database(name) else SQLITE_OK

    def guarded_connect(*arguments: "Any", **options: "Any") -> object:
        connection = connect(*arguments, **options)
        connection.set_authorizer(authorize)
        return connection

    vars(_sqlite3).update(connect=guarded_connect)


def install() -> None:
    guard = Guard()
    _close_unaudited_ways(guard)
    sys.addaudithook(guard.audit)


if __name__ == "sitecustomize":
    try:
        install()
    except Exception as error:  # Python would only print it, and run the program unguarded
        sys.exit(f"the program was not run, since its limits could not be set ({type(error).__name__})")
