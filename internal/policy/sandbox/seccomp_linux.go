//go:build amd64 || arm64

package sandbox

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// refusedCalls are what Landlock doesn't govern: sockets, a file's metadata,
// and objects shared between processes.
func refusedCalls(abi int) []uint32 {
	calls := append(olderCalls(),
		unix.SYS_SOCKET, unix.SYS_IO_URING_SETUP, unix.SYS_BPF, unix.SYS_UNSHARE,
		unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT,
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT, unix.SYS_FILE_SETATTR,
		unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT,
		unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
		unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
		unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL)
	if abi < abiScopes {
		calls = append(calls, unix.SYS_KILL, unix.SYS_PIDFD_SEND_SIGNAL, unix.SYS_RT_SIGQUEUEINFO)
	}
	return calls
}

// Offsets in the kernel's seccomp_data.
const number, architecture, firstArgument, secondArgument = 0, 4, 16, 24

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func mask(bits uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: bits}
}

func unless(value uint32, skip uint8) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: skip}
}

func fail(errno unix.Errno) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(errno)}
}

func pass() unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}
}

// refusing begins a filter, and leaves the call's number loaded.
func refusing(calls ...uint32) []unix.SockFilter {
	const x32 = 0x40000000
	filter := []unix.SockFilter{
		load(architecture), {Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: auditArch, Jt: 1}, fail(unix.ENOSYS),
		load(number), {Code: unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K, K: x32, Jf: 1}, fail(unix.ENOSYS),
	}
	for _, call := range calls {
		filter = append(filter, unless(call, 1), fail(unix.EPERM))
	}
	return filter
}

// enclosedFilter refuses what namespaces don't divide: the user's keyrings, and sockets such as those to a virtual machine's host.
func enclosedFilter() []unix.SockFilter {
	filter := refusing(unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_IO_URING_SETUP, unix.SYS_BPF, unix.SYS_SYSLOG)
	filter = append(filter, unless(unix.SYS_SOCKET, 10), load(firstArgument))
	for _, family := range [4]uint32{unix.AF_UNIX, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK} {
		filter = append(filter, unless(family, 1), pass())
	}
	return append(filter, fail(unix.EAFNOSUPPORT), pass())
}

func readOnlyFilter(abi int) []unix.SockFilter {
	return append(refusing(refusedCalls(abi)...),
		// A datagram pair could still send to a named socket.
		unless(unix.SYS_SOCKETPAIR, 5), load(secondArgument), mask(0xf), unless(unix.SOCK_STREAM, 1), pass(), fail(unix.EPERM),
		// Requests of type 'T' ask about terminals and pipes. Others can change a file opened to read.
		unless(unix.SYS_IOCTL, 5), load(secondArgument), mask(0xff00), unless('T'<<8, 1), pass(), fail(unix.ENOTTY),
		pass())
}

func install(filter []unix.SockFilter) error {
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}
