"""Copying an engine's folder, so that a build in the copy is a clean one and can't reach back to the original."""

import fnmatch
import os
import re
import shutil
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError
from engine.files import MIB
from evolve.source.syntax.tokens import LANGUAGES

MAX_FILES = 20_000
MAX_BYTES = 512 * MIB

_LEFT_OUT = (".git", ".hg", ".svn", "__pycache__", ".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".secrets")
_SECRETS = (
    *(".env", ".env.*", "*.env", ".envrc", ".netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".*_history"),
    *("id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.pem", "*.key", "*.p12", "*.pfx", "*.jks", "*.keystore"),
    *("*.kdbx", "*.ppk", "*.tfvars", "*.tfstate", "*.gpg", "*credentials*", "*secret", "*secrets", "*secrets.*"),
    *("*secret.*", "client_secret*", "password*", "token", "token.*", "*.token", "*api?key*", "apikey*", "kaggle.json"),
)
_SECRET = re.compile("|".join(map(fnmatch.translate, _SECRETS)), re.IGNORECASE)
# ELF, Mach-O, Java's classes, PE and .NET, LLVM's bitcode, precompiled headers and WebAssembly.
_COMPILED = (
    *(b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ", b"BC\xc0\xde", b"\xde\xc0\x17\x0b"),
    *(b"gpch", b"CPCH", b"\0asm"),
)
_MARKS = (  # A folder that holds all of one set is left out.
    {"job.yaml", "history.csv"},  # A run.
    {".starting"},  # A run that is being made.
    {"results.journal"},  # A match.
    {"CACHEDIR.TAG"},  # Cargo's `target`, and other caches.
    {"pyvenv.cfg"},
)
_RECIPES = ("makefile", "gnumakefile", "cmakelists.txt", "cargo.toml", "cargo.lock", "go.mod", "meson.build")


def is_code(path: Path) -> bool:
    return path.suffix.lower() in LANGUAGES or is_recipe(path)


def is_recipe(path: Path) -> bool:
    return path.name.lower() in _RECIPES


def is_secret(path: Path) -> bool:
    """Does the file at this path from the root hold secrets, by convention?"""
    return any(map(_SECRET.match, path.parts)) and not is_code(path)


def engine_contents(root: Path, exclude: Sequence[str]) -> list[Path]:
    """Return the folders and files to copy, relative to `root`, with links followed. Raises InputError."""
    contents, size = [], 0
    for path, status in _walk(root, Path(), exclude, [root.stat()]):
        contents.append(path)
        size += status.st_size * stat.S_ISREG(status.st_mode)
        if len(contents) > MAX_FILES or size > MAX_BYTES:
            raise InputError(
                f"{root}: holds more than the limit of {MAX_FILES:,} files or {MAX_BYTES // MIB} MiB, and each player "
                "needs a copy. Name the engine's own folder as `root`, or list what it can do without in `exclude`."
            )
    return contents


def _walk(
    root: Path, folder: Path, exclude: Sequence[str], ancestors: list[os.stat_result]
) -> Iterator[tuple[Path, os.stat_result]]:
    for name in sorted(os.listdir(root / folder)):
        path = folder / name
        is_excluded = any(fnmatch.fnmatch(text, pattern) for pattern in exclude for text in (name, str(path)))
        if is_excluded or name in _LEFT_OUT or not os.access(root / path, os.R_OK):
            continue
        status = (root / path).stat()
        if stat.S_ISREG(status.st_mode):
            yield path, status
        elif stat.S_ISDIR(status.st_mode) and not any(os.path.samestat(status, above) for above in ancestors):
            names = set(os.listdir(root / path))
            is_cmakes = "CMakeCache.txt" in names and "CMakeLists.txt" not in names
            if not (is_cmakes or any(marks <= names for marks in _MARKS)):
                yield path, status
                yield from _walk(root, path, exclude, [*ancestors, status])


def copy_contents(root: Path, contents: Sequence[Path], copy: Path) -> None:
    """No copy is more open than its original. Times are kept, and a secret gets a link in place of a copy."""
    copy.mkdir(root.stat().st_mode & 0o777 | stat.S_IRWXU)
    for path in contents:
        status = (root / path).stat()
        if stat.S_ISDIR(status.st_mode):
            (copy / path).mkdir(status.st_mode & 0o777 | stat.S_IRWXU)
        elif is_secret(path):
            (copy / path).symlink_to((root / path).resolve())
        else:
            shutil.copyfile(root / path, copy / path)
            (copy / path).chmod(status.st_mode & 0o777 | stat.S_IWUSR)
            os.utime(copy / path, ns=(status.st_atime_ns, status.st_mtime_ns))


def age_files(copy: Path, files: Sequence[Path]) -> None:
    """Put the files in the past, in their own order, so that what was out of date still is.

    Compiled files go before all others, so that `make` trusts none of them, whatever rules it lacks.
    """
    ages = {path: (not is_compiled(copy / path), (copy / path).stat().st_mtime_ns) for path in files}
    ranks = {age: rank for rank, age in enumerate(sorted(set(ages.values()), reverse=True), 5)}
    now = int(time.time())
    for path, age in ages.items():
        os.utime(copy / path, (now, now - 2 * ranks[age]))


def is_compiled(path: Path) -> bool:
    return path.suffix in (".jar", ".a") or (_head(path).startswith(_COMPILED) and is_binary(path))


def is_binary(path: Path) -> bool:
    return b"\0" in _head(path)


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(1024)


class Redirection:
    """Turns each full path into the user's folder into the same path in a copy, as CMake's files need."""

    def __init__(self, root: Path, contents: Sequence[Path]) -> None:
        self._root, self._copied = root, set(contents)
        spellings = {str(root), str(root.resolve())}
        with suppress(KeyError, OSError):  # The shell may have come here through a link.
            if os.path.samefile(os.environ["PWD"], "."):
                spellings.add(os.path.normpath(os.path.join(os.environ["PWD"], os.path.relpath(root))))
        spellings = {path for path in spellings if os.path.realpath(path) == str(root.resolve())}
        home = str(Path.home()).rstrip("/")
        below_home = [path[len(home) :] for path in spellings if path.startswith(f"{home}/")]
        spellings |= {start + rest for rest in below_home for start in ("~", "$HOME", "$(HOME)", "${HOME}")}
        spellings |= {path.replace(" ", "\\ ") for path in spellings}
        self._spellings = sorted(map(os.fsencode, spellings), key=len, reverse=True)
        either = b"|".join(map(re.escape, self._spellings))
        self._path = re.compile(rb"(?:(?<![\w./-])|(?<=-[A-Za-z]))(?:%s)(?![\w.+-])(?=/?([\w./+-]*))" % either)

    def is_needed(self, data: bytes) -> bool:
        return any(spelling in data for spelling in self._spellings)

    def to(self, copy: Path, data: bytes) -> bytes:
        """A path to a file that the copies lack, such as a virtual environment's interpreter, stays."""

        def redirected(found: re.Match[bytes]) -> bytes:
            path = Path(os.fsdecode(found[1]))
            return found[0] if path not in self._copied and os.path.isfile(self._root / path) else os.fsencode(copy)

        return self._path.sub(redirected, data) if self.is_needed(data) else data
