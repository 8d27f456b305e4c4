package shell

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object, whose processes Windows kills when its last handle closes.
type group struct{ handle windows.Handle }

// tether ties the life of a shell's processes to rind's.
func tether(leader int) (*group, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{handle}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		g.close()
		return nil, err
	}
	// Both calls fail for a shell that has already exited, which needs no tether.
	if process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(leader)); err == nil {
		_ = windows.AssignProcessToJobObject(handle, process)
		_ = windows.CloseHandle(process)
	}
	return g, nil
}

func (g *group) alive() bool {
	var accounting struct {
		_      [4]int64
		_, _   uint32
		active uint32
		_      uint32
	}
	err := windows.QueryInformationJobObject(g.handle, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&accounting)), uint32(unsafe.Sizeof(accounting)), nil)
	return err == nil && accounting.active > 0
}

func (g *group) terminate() { _ = windows.TerminateJobObject(g.handle, 1) }

func (g *group) close() { _ = windows.CloseHandle(g.handle) }

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
