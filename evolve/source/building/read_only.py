"""A script: `read_only.py FOLDER COMMAND...` runs a command that can't write in the folder, by Linux's namespaces."""

import ctypes
import os
import sys

_NEW_USERS, _NEW_MOUNTS = 0x10000000, 0x20000
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 0x1, 0x20, 0x1000, 0x4000, 0x40000
_INHERITED = os.ST_NOSUID | 0x4 | 0x8  # With nodev and noexec. A remount must repeat them.
_SIGPIPE, _SIGXFSZ = 13, 25


def main(folder: bytes, command: list[str]) -> None:
    libc, user, group = ctypes.CDLL(None), os.geteuid(), os.getegid()
    if libc.unshare(_NEW_MOUNTS):  # Only root may do without a namespace of users.
        if libc.unshare(_NEW_USERS | _NEW_MOUNTS):
            sys.exit("namespaces are not allowed")
        for name, text in (("setgroups", "deny"), ("uid_map", f"{user} {user} 1"), ("gid_map", f"{group} {group} 1")):
            with open(f"/proc/self/{name}", "w") as stream:
                stream.write(text)
    sealed = _REMOUNT | _BIND | _READ_ONLY | os.statvfs(folder).f_flag & _INHERITED
    for target, flags in ((b"/", _RECURSIVE | _PRIVATE), (folder, _RECURSIVE | _BIND), (folder, sealed)):
        if libc.mount(target, target, None, ctypes.c_ulong(flags), None):
            sys.exit("mounts are not allowed")
    for ignored_by_python in (_SIGPIPE, _SIGXFSZ):
        libc.signal(ignored_by_python, None)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"{command[0]} can't be started ({error.strerror})")


if __name__ == "__main__":
    main(os.fsencode(sys.argv[1]), sys.argv[2:])
