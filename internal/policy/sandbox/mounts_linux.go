//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	writable = unix.MOUNT_ATTR_NOSUID | unix.MOUNT_ATTR_NODEV
	readOnly = writable | unix.MOUNT_ATTR_RDONLY
	// closedFolder covers a hidden folder.
	closedFolder = "/dev/.closed"
)

// A piece is a place with its source in hand, so that it can be mounted once the machine's files are gone.
type piece struct {
	Place
	tree int
	// under is a second copy of a writable tree; see pin.
	under int
}

// build replaces the root with one that holds only the layout.
func build(layout Layout) error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("make mounts private: %w", err)
	}
	// In a namespace of its own, a program could shed the mounts that pin folders.
	if err := os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0); err != nil {
		return err
	}
	pieces, err := gather(slices.Concat(devices(), layout.ordered()))
	if err != nil {
		return err
	}
	if err := enterEmptyRoot(); err != nil {
		return fmt.Errorf("change the root: %w", err)
	}
	holders := layout.holders()
	for _, p := range pieces {
		if err := p.mount(holders); err != nil {
			return fmt.Errorf("mount %s: %w", p.Path, err)
		}
	}
	for _, path := range layout.Frozen {
		if err := cover(path, path); err != nil {
			return fmt.Errorf("freeze %s: %w", path, err)
		}
	}
	for _, path := range layout.Hidden {
		if err := hide(path); err != nil {
			return fmt.Errorf("hide %s: %w", path, err)
		}
	}
	seal := &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}
	for _, p := range pieces {
		if p.Kind == Empty {
			err = errors.Join(err, unix.MountSetattr(p.tree, "", unix.AT_EMPTY_PATH, seal))
		}
	}
	return errors.Join(err, unix.MountSetattr(unix.AT_FDCWD, "/", 0, seal))
}

func devices() []Place {
	places := []Place{{Kind: Temporary, Path: "/dev/shm"}}
	for _, name := range []string{"null", "zero", "full", "random", "urandom", "tty"} {
		places = append(places, Place{Path: "/dev/" + name, Source: "/dev/" + name})
	}
	for name, target := range map[string]string{"fd": "/proc/self/fd", "ptmx": "pts/ptmx",
		"stdin": "/proc/self/fd/0", "stdout": "/proc/self/fd/1", "stderr": "/proc/self/fd/2"} {
		places = append(places, Place{Kind: Link, Path: "/dev/" + name, Source: target})
	}
	return places
}

func gather(places []Place) (pieces []piece, err error) {
	for _, place := range places {
		p := piece{Place: place}
		switch {
		case p.Kind == Readable && filepath.Dir(p.Source) == "/dev":
			p.tree, err = clone(p.Source, readOnly&^unix.MOUNT_ATTR_NODEV)
		case p.Kind == Readable:
			p.tree, err = clone(p.Source, readOnly)
		case p.Kind == Writable:
			p.tree, err = clone(p.Source, writable)
			if err == nil {
				p.under, err = clone(p.Source, readOnly)
			}
		case p.Kind != Link:
			p.tree, err = memoryFolder()
		}
		switch {
		case p.Kind == Readable && absent(err):
		case err != nil:
			return nil, fmt.Errorf("open %s: %w", p.Path, err)
		default:
			pieces = append(pieces, p)
		}
	}
	return pieces, nil
}

func enterEmptyRoot() error {
	const stage = "/dev" // any folder would do: the sources are already in hand
	steps := []func() error{
		func() error { return unix.Mount("tmpfs", stage, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755") },
		func() error { return os.Chdir(stage) },
		func() error {
			return errors.Join(os.Mkdir("proc", 0o755), os.MkdirAll("dev/pts", 0o755), os.Mkdir("."+closedFolder, 0))
		},
		// Root could change the kernel's settings through a /proc that it can write.
		func() error {
			return unix.Mount("proc", "proc", "proc", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "")
		},
		func() error {
			return unix.Mount("devpts", "dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=666")
		},
		func() error { return unix.PivotRoot(".", ".") },
		func() error { return unix.Unmount(".", unix.MNT_DETACH) },
		func() error { return os.Chdir("/") },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (p piece) mount(holders []string) error {
	err := os.MkdirAll(filepath.Dir(p.Path), 0o755)
	if p.Kind == Link {
		_ = os.Symlink(p.Source, p.Path) // it fails where an outer place already shows the link
		return nil
	}
	if _, missing := os.Lstat(p.Path); err == nil && missing != nil {
		if isFolder(p.tree) {
			err = os.Mkdir(p.Path, 0o755)
		} else {
			err = unix.Mknod(p.Path, unix.S_IFREG|0o644, 0)
		}
	}
	if err == nil && p.Kind == Writable {
		err = p.pin(holders)
	}
	if err != nil {
		return err
	}
	return attach(p.tree, p.Path)
}

// pin keeps folders from being renamed, by making them mount points. It does so in a copy of
// the tree that the real one then covers, since a file can't be renamed from one mount to another.
func (p piece) pin(holders []string) error {
	if err := attach(p.under, p.Path); err != nil {
		return err
	}
	for _, dir := range holders {
		if strings.HasPrefix(dir, p.Path+"/") {
			if err := cover(dir, closedFolder); err != nil {
				return err
			}
		}
	}
	return nil
}

// hide covers a file with a device that even root can't open there.
func hide(path string) error {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		return cover(path, closedFolder)
	}
	return cover(path, os.DevNull)
}

// cover mounts source at path, read-only. A path that the program couldn't reach needs no cover.
func cover(path, source string) error {
	tree, err := clone(source, readOnly)
	if err == nil {
		defer unix.Close(tree)
		err = attach(tree, path)
	}
	if absent(err) {
		return nil
	}
	return err
}

func absent(err error) bool { return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.EACCES) }

// locate follows no link, since an earlier command may have left one on the way.
func locate(path string) (int, error) {
	how := &unix.OpenHow{Flags: unix.O_PATH | unix.O_NOFOLLOW | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	return unix.Openat2(unix.AT_FDCWD, path, how)
}

func clone(path string, attributes uint64) (int, error) {
	source, err := locate(path)
	if err != nil {
		return 0, err
	}
	defer unix.Close(source)
	tree, err := unix.OpenTree(source, "", unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE|unix.AT_EMPTY_PATH)
	if err != nil {
		return 0, err
	}
	return tree, unix.MountSetattr(tree, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: attributes})
}

func attach(tree int, path string) error {
	target, err := locate(path)
	if err != nil {
		return err
	}
	defer unix.Close(target)
	return unix.MoveMount(tree, "", target, "", unix.MOVE_MOUNT_F_EMPTY_PATH|unix.MOVE_MOUNT_T_EMPTY_PATH)
}

func memoryFolder() (int, error) {
	system, err := unix.Fsopen("tmpfs", unix.FSOPEN_CLOEXEC)
	if err != nil {
		return 0, err
	}
	defer unix.Close(system)
	if err := errors.Join(unix.FsconfigSetString(system, "mode", "755"), unix.FsconfigCreate(system)); err != nil {
		return 0, err
	}
	return unix.Fsmount(system, unix.FSMOUNT_CLOEXEC, writable)
}

func isFolder(fd int) bool {
	var stat unix.Stat_t
	return unix.Fstat(fd, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR
}
