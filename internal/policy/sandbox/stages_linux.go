//go:build amd64 || arm64

package sandbox

import (
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// relay starts the keeper, and returns the program's exit code.
func relay() (int, error) {
	outlastSignals()
	exits, toRelay, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	reports := os.NewFile(reportFD, "report")
	keeper := &exec.Cmd{Path: self, Args: []string{os.Args[0], keeperStage}, Stdout: os.Stdout, Stderr: os.Stderr}
	keeper.ExtraFiles = []*os.File{os.NewFile(orderFD, "order"), reports, toRelay}
	keeper.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC,
		UidMappings: sameIDs(os.Geteuid(), "/proc/self/uid_map"),
		GidMappings: sameIDs(os.Getegid(), "/proc/self/gid_map"),
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP, unix.CAP_SYS_RESOURCE},
	}
	if err := keeper.Start(); err != nil {
		return 0, fmt.Errorf("create namespaces: %w", err)
	}
	for _, file := range keeper.ExtraFiles {
		file.Close()
	}
	var code [1]byte
	if n, _ := exits.Read(code[:]); n == 1 {
		return int(code[0]), nil
	}
	_ = keeper.Wait()
	return exitCode(keeper.ProcessState.Sys().(syscall.WaitStatus)), nil
}

// sameIDs maps the user to itself. Root gets every id, since it often works on another user's files.
func sameIDs(own int, table string) (ids []syscall.SysProcIDMap) {
	text, err := os.ReadFile(table)
	if err != nil || os.Geteuid() != 0 {
		return []syscall.SysProcIDMap{{ContainerID: own, HostID: own, Size: 1}}
	}
	for line := range strings.Lines(string(text)) {
		var first, outer, size int
		if _, err := fmt.Sscan(line, &first, &outer, &size); err == nil {
			ids = append(ids, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ids
}

// outlastSignals leaves the program its time to clean up. Ignoring a signal would pass on to it.
func outlastSignals() {
	signal.Notify(make(chan os.Signal, 1), unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT)
}

// keep builds the sandbox and runs the program. When the keeper ends, the kernel kills all that is inside.
func keep() (int, error) {
	if os.Getpid() != 1 {
		return 0, errors.New("the keeper must have namespaces of its own")
	}
	runtime.LockOSThread() // rights are dropped for the thread that starts the program
	outlastSignals()
	var work order
	if err := gob.NewDecoder(os.NewFile(orderFD, "order")).Decode(&work); err != nil {
		return 0, err
	}
	if err := build(work.Layout); err != nil {
		return 0, err
	}
	if err := raiseLoopback(); err != nil {
		return 0, fmt.Errorf("start loopback: %w", err)
	}
	if err := dropRights(); err != nil {
		return 0, fmt.Errorf("drop rights: %w", err)
	}
	null, err := unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	// In a group of its own, the program can't signal the relay.
	attr := &syscall.ProcAttr{Dir: work.Dir, Env: os.Environ(), Files: []uintptr{uintptr(null), 1, 2}}
	attr.Sys = &syscall.SysProcAttr{Setpgid: true}
	program, err := syscall.ForkExec(work.Path, work.Args, attr)
	if err != nil {
		return 0, fmt.Errorf("start %s: %w", work.Path, err)
	}
	_, _ = unix.Write(reportFD, []byte(ready))
	unix.Close(reportFD)
	return reap(program), nil
}

// reap waits for every process. If some outlive the program, it tells the relay not to wait for them.
func reap(program int) (code int) {
	options := 0
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, options, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return code
		case pid == program:
			code = exitCode(status)
			options = unix.WNOHANG
			program = -1
		case pid == 0:
			_, _ = unix.Write(exitFD, []byte{byte(code)})
			options = 0
		}
	}
}

func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// dropRights leaves root only its rights over files, which the mounts bound, and other users none.
func dropRights() error {
	var kept [2]unix.CapUserData
	if os.Geteuid() == 0 {
		kept[0].Permitted = 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_FOWNER | 1<<unix.CAP_CHOWN
		kept[0].Effective = kept[0].Permitted
	}
	for right := range 64 {
		if uint64(kept[0].Permitted)&(1<<right) != 0 {
			continue
		}
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, uintptr(right), 0, 0, 0); err != nil && !errors.Is(err, unix.EINVAL) {
			return err
		}
	}
	return errors.Join(
		unix.CloseRange(orderFD, ^uint(0)>>32, unix.CLOSE_RANGE_CLOEXEC),
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &kept[0]),
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), // the keeper's other threads keep their rights, so nothing may trace it
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		install(enclosedFilter()))
}
