"""Limits the system calls that student code may make, by a seccomp filter."""

import ctypes
import errno
import os
import socket
import struct
import termios
from tempfile import TemporaryFile

import pyseccomp as seccomp

# Whatever is not listed fails: sockets, signals, new processes, links, mounts, ptrace, io_uring.
ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 recvfrom sendto sendfile
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync umask
    mmap munmap mremap mprotect madvise brk mbind futex set_robust_list rseq set_tid_address
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    poll ppoll select pselect6 pause sched_yield sched_getaffinity getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid getrlimit exit exit_group
    pipe pipe2 eventfd2 epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    getsockname getpeername getsockopt flock fdatasync
"""
# `shutil.copy` needs these to succeed. Landlock does not guard them, so they do nothing.
IGNORED_CALLS = "chmod fchmod fchmodat fchmodat2 utimensat"
CLONE_THREAD = 0x10000
F_SETLKW = 7
F_DUPFD_CLOEXEC = 1030
SOCKET_TYPE_MASK = 0xF
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2
INSTRUCTION_BYTES = 8
LIBC = ctypes.CDLL(None, use_errno=True)


def prctl(option: int, first: int, second: int = 0) -> None:
    """Changes a setting of this process. Raises OSError if the kernel refuses."""
    if LIBC.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), f"prctl {option}")


def allowed_calls() -> seccomp.SyscallFilter:
    """Returns the rules. Any other call fails, which Python raises as PermissionError."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def rule(action: int, calls: str, *conditions: seccomp.Arg) -> None:
        """Adds a rule for each of the named calls that this kind of processor has."""
        for call in calls.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:
                rules.add_rule(action, call, *conditions)

    def bits(argument: int, mask: int, value: int) -> seccomp.Arg:
        """Returns the condition that the argument at this position has `value` under `mask`."""
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    rule(seccomp.ALLOW, ALLOWED_CALLS)
    rule(seccomp.ERRNO(0), IGNORED_CALLS)
    # Before Linux 6.2, Landlock lets a file opened for reading be emptied by O_TRUNC.
    for call, position_of_flags in (("open", 1), ("openat", 2)):
        rule(seccomp.ALLOW, call, bits(position_of_flags, os.O_TRUNC, 0))
        rule(seccomp.ALLOW, call, bits(position_of_flags, os.O_ACCMODE, os.O_WRONLY))
        rule(seccomp.ALLOW, call, bits(position_of_flags, os.O_ACCMODE, os.O_RDWR))
    rule(seccomp.ALLOW, "clone", bits(0, CLONE_THREAD, CLONE_THREAD))
    rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # its flags cannot be seen; libc falls back
    # asyncio wakes itself through a pair of sockets. A datagram pair could write to any address.
    local = seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX)
    rule(seccomp.ALLOW, "socketpair", local, bits(1, SOCKET_TYPE_MASK, socket.SOCK_STREAM))
    rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, termios.FIONBIO))
    rule(seccomp.ERRNO(errno.ENOTTY), "ioctl", seccomp.Arg(1, seccomp.NE, termios.FIONBIO))
    rule(seccomp.ERRNO(errno.ENOTSUP), "listxattr llistxattr flistxattr")  # for `shutil.copy2`
    rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.LE, F_SETLKW))  # F_SETOWN sends signals
    rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, F_DUPFD_CLOEXEC))
    rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(0, seccomp.EQ, 0), seccomp.Arg(2, seccomp.EQ, 0))
    return rules


class SystemCallFilter:
    """Holds the rules in compiled form. libseccomp would compile them again in each process."""

    def __init__(self) -> None:
        with TemporaryFile() as file:
            allowed_calls().export_bpf(file)
            file.seek(0)
            code = file.read()
        self.code = ctypes.create_string_buffer(code)
        header = struct.pack("HP", len(code) // INSTRUCTION_BYTES, ctypes.addressof(self.code))
        self.program = ctypes.create_string_buffer(header)

    def load(self) -> None:
        """Filters this process's calls for good."""
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(self.program))
