"""A script that stands in for a C or C++ compiler, and reuses object files as ccache does.

It compiles a command's sources one by one, even where the Makefile compiles and links them all at once. An object is
reused only if its command, and each file that the compiler said it read, are the same. Whatever it doesn't understand
goes to the real compiler as it is. It starts once for each compiler command, so it imports little.
"""

import hashlib
import marshal
import os
import sys

COMPILERS = r"(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-\d+)?"
COPY, KEEP = "YENILMEZ_COPY", "YENILMEZ_KEEP_OBJECTS"  # Variables: the folder being built, and whether to store.

_SOURCES = (".c", ".cc", ".cpp", ".cxx")
_LINKING = ("-l", "-L", "-Wl,", "-Xlinker", "-framework", "-z", "-u", "-T")
_LISTING = ("-MD", "-MMD", "-MP", "-MF", "-MT", "-MQ")  # Nothing is built twice in a copy, so no list is needed.
_WITH_VALUE = (
    *("-o", "-I", "-D", "-U", "-include", "-imacros", "-isystem", "-iquote", "-idirafter", "-isysroot", "--sysroot"),
    *("-arch", "-target", "--param", "-MF", "-MT", "-MQ", "-l", "-L", "-Xlinker", "-framework", "-z", "-u", "-T"),
)
_NOT_UNDERSTOOD = (
    *("-E", "-S", "-M", "-x", "@", "-X", "-Wp,", "-fsyntax-only", "-fprofile", "-fmodule", "--coverage"),
    *("-save-temps", "-gsplit-dwarf", "-include-pch"),
)

Reads = dict[str, bytes]  # A stamp of each file, by its path. Those in the copy begin with a NUL in place of its own.


def stamp(path: str) -> bytes:
    """A file outside the copy is known by its time, since system headers are many."""
    try:
        if not path.startswith("\0"):
            status = os.stat(path)
            return b"%d %d" % (status.st_mtime_ns, status.st_size)
        with open(os.environ[COPY] + path[1:], "rb") as stream:
            return hashlib.sha256(stream.read()).digest()
    except OSError:
        return b""


def kept_objects(folder: str) -> list[tuple[Reads, bytes]]:
    """Return each object that one command has made, with what it read."""
    objects = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        if name.endswith(".kept"):
            with open(os.path.join(folder, name), "rb") as stream:
                objects.append(marshal.loads(stream.read()))
    return objects


def _compile(command: list[str], output: str, store: str) -> bool:
    copy = os.environ[COPY]
    portable = [word if word.startswith("-D") else word.replace(copy, "\0") for word in command]
    folder = os.path.join(store, hashlib.sha256(ascii([os.getcwd().replace(copy, ""), portable]).encode()).hexdigest())
    for reads, data in kept_objects(folder):
        changed = [path for path, then in reads.items() if stamp(path) != then]
        if outside := [path for path in changed if not path.startswith("\0")]:
            sys.exit(f"{outside[0]} has changed since this command began, so its players would differ. Put it back.")
        if not changed:
            with open(output, "wb") as stream:
                stream.write(data)
            return True
    listing = ["-MD", "-MT", "object", "-MF", f"{output}.read"] * (KEEP in os.environ)
    if os.spawnv(os.P_WAIT, command[0], [*command, *listing, "-c", "-o", output]):
        return False
    if listing:
        with open(output, "rb") as stream:
            data = stream.read()
        reads = _reads(listing[-1], copy)
        if portable == command or os.fsencode(copy) not in data:  # As `__FILE__` may put it there.
            os.makedirs(folder, exist_ok=True)
            with open(draft := os.path.join(folder, os.urandom(8).hex()), "wb") as stream:
                stream.write(marshal.dumps((reads, data)))
            os.rename(draft, f"{draft}.kept")
    return True


def _reads(listing: str, copy: str) -> Reads:
    with open(listing, "rb") as stream:
        rule = os.fsdecode(stream.read()).partition(":")[2]
    os.remove(listing)
    words = rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$").split()
    paths = [os.path.realpath(word.replace("\0", " ")) for word in words]
    paths = ["\0" + path[len(copy) :] if path.startswith(f"{copy}/") else path for path in paths]
    return {path: stamp(path) for path in paths}


def _in_parts(compiler: str, arguments: list[str], store: str) -> int | None:
    """Return the exit status, or None to leave the command to the compiler."""
    words = iter(arguments)
    items = [[word, next(words, "")] if word in _WITH_VALUE else [word] for word in words]
    sources = [item[0] for item in items if item[0].endswith(_SOURCES) and not item[0].startswith("-")]
    others = [item for item in items if not item[0].startswith((*_LINKING, *_LISTING))]
    if not sources or any(item[0].startswith(_NOT_UNDERSTOOD) for item in others):
        return None
    output = next(("".join(item)[2:] for item in items if item[0].startswith("-o")), None)
    flags = [word for item in others if item[0][:1] == "-" and item[0][:2] != "-o" and item != ["-c"] for word in item]
    links = ["-c"] not in items
    if links:
        objects = [os.path.join(os.environ[COPY], f".{os.getpid()}-{number}.o") for number in range(len(sources))]
    else:
        objects = [output or os.path.splitext(os.path.basename(source))[0] + ".o" for source in sources]
    made = dict(zip(sources, objects, strict=True))
    if not all(_compile([compiler, *flags, source], made[source], store) for source in sources):
        return 1
    if not links:
        return 0
    linking = [word for item in items if not item[0].startswith(_LISTING) for word in item]
    status = os.spawnv(os.P_WAIT, compiler, [compiler, *(made.get(word, word) for word in linking)])
    for path in made.values():
        os.remove(path)
    return status


def main(tools: str, compiler: str, arguments: list[str]) -> None:
    """`tools` is the folder on the PATH that holds the stand-ins, and the objects."""
    os.environ["PATH"] = os.pathsep.join(path for path in os.environ["PATH"].split(os.pathsep) if path != tools)
    status = _in_parts(compiler, arguments, os.path.join(tools, "objects")) if COPY in os.environ else None
    if status is None:
        os.execv(compiler, [compiler, *arguments])
    sys.exit(status)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], sys.argv[3:])
