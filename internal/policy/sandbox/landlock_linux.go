//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Versions of Landlock: before the first a file could still be truncated.
const (
	abiTruncate = 3
	abiScopes   = 6
)

func version() (int, error) {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0, fmt.Errorf("this kernel offers no Landlock (%w)", errno)
	}
	if abi < abiTruncate {
		return 0, fmt.Errorf("this kernel's Landlock is version %d, and the sandbox needs %d (Linux 6.2)", abi, abiTruncate)
	}
	return int(abi), nil
}

// Status describes the sandbox, or says why there is none.
func Status() (string, error) {
	abi, err := version()
	if err != nil {
		return "", err
	}
	if _, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err != nil {
		return "", fmt.Errorf("this kernel offers no seccomp (%w)", err)
	}
	return fmt.Sprintf("Landlock %d and seccomp", abi), nil
}

// Start is cmd.Start under the rules. The limits are put on one thread, which
// starts the child and then ends, so the rest of rind keeps its rights.
func Start(cmd *exec.Cmd, rules Rules) error {
	abi, err := version()
	if err != nil {
		return err
	}
	ruleset, err := newRuleset(abi, rules)
	if err != nil {
		return fmt.Errorf("sandbox: %w", err)
	}
	defer unix.Close(ruleset)
	return onSpareThread(func() error {
		if err := restrict(abi, ruleset); err != nil {
			return fmt.Errorf("sandbox: %w", err)
		}
		return cmd.Start()
	})
}

func onSpareThread(do func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() == unix.Getpid() {
			// The main thread never ends. Holding it makes the next goroutine take another.
			defer runtime.UnlockOSThread()
			done <- onSpareThread(do)
			return
		}
		done <- do()
	}()
	return <-done
}

func newRuleset(abi int, rules Rules) (int, error) {
	const (
		readFile = unix.LANDLOCK_ACCESS_FS_READ_FILE
		readDir  = unix.LANDLOCK_ACCESS_FS_READ_DIR
	)
	attr := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_TRUNCATE<<1 - 1}
	if abi >= abiScopes {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return 0, os.NewSyscallError("landlock_create_ruleset", errno)
	}
	ruleset := int(fd)
	allow(ruleset, os.DevNull, readFile|unix.LANDLOCK_ACCESS_FS_WRITE_FILE)
	for _, path := range rules.Read {
		allow(ruleset, path, readFile|readDir|unix.LANDLOCK_ACCESS_FS_EXECUTE)
	}
	for _, path := range rules.List {
		allow(ruleset, path, readDir)
	}
	return ruleset, nil
}

// allow ignores failure, which only leaves the path closed.
func allow(ruleset int, path string, access uint64) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|unix.O_NOFOLLOW, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFDIR {
		access &^= unix.LANDLOCK_ACCESS_FS_READ_DIR
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
	_, _, _ = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, uintptr(ruleset), unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
}

// restrict confines the calling thread for good.
func restrict(abi, ruleset int) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	if err := dropCapabilities(); err != nil {
		return os.NewSyscallError("capset", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, uintptr(ruleset), 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return os.NewSyscallError("seccomp", install(readOnlyFilter(abi)))
}

// dropCapabilities leaves root only its right to read other users' files, which Landlock still bounds.
func dropCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held, kept [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	kept[0].Permitted = held[0].Permitted & (1 << unix.CAP_DAC_OVERRIDE)
	kept[0].Effective = kept[0].Permitted
	return unix.Capset(&header, &kept[0])
}
