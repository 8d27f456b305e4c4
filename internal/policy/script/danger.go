package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rind/rind/internal/base/disk"
)

// hasOption looks for any of some short options, alone or in a cluster, or for
// a long one, which may be cut short.
func hasOption(args []word, short string, long ...string) bool {
	for _, arg := range args {
		name, isLong := strings.CutPrefix(arg.value, "--")
		name, _, _ = strings.Cut(name, "=")
		switch {
		case arg.value == "--":
			return false
		case isLong && slices.ContainsFunc(long, func(option string) bool { return strings.HasPrefix(option, name) }),
			!isLong && arg.isOption() && strings.ContainsAny(name, short):
			return true
		}
	}
	return false
}

func hasWord(args []word, list string) bool {
	return slices.ContainsFunc(args, func(w word) bool { return oneOf(strings.ToLower(w.value), list) })
}

// danger raises the class of a destructive or system command.
func (a *analyzer) danger(part *Part, name string, args []word) {
	switch {
	case isSystem(name, args):
		part.raise(System, name+" acts on the whole machine")
	case name == "rm":
		a.remove(part, args)
	case oneOf(name, "chmod chown chgrp"):
		if hasOption(args, "R", "recursive") || name == "chmod" && slices.ContainsFunc(args[:min(2, len(args))], opensToAll) {
			part.raise(Destructive, "it is a broad change of permissions")
		}
		mayHideOptions(part, args)
	case name == "shred", name == "rsync" && hasOption(args, "", "delete", "delete-before", "delete-during", "delete-after"),
		oneOf(name, "rd rmdir del erase") && hasWord(args, "/s //s"),
		oneOf(name, "remove-item ri") && hasWord(args, "-recurse -r"):
		part.raise(Destructive, "it deletes beyond recovery")
	case name == "go":
		for _, arg := range args {
			if flag, _, _ := strings.Cut(strings.TrimLeft(arg.value, "-"), "="); arg.isOption() && oneOf(flag, "exec toolexec vettool") {
				part.exceed(arg.source, arg.value+" runs another program")
			}
		}
	}
}

func isSystem(name string, args []word) bool {
	switch name {
	case "systemctl", "loginctl", "launchctl":
		return hasWord(args, "reboot poweroff halt kexec shutdown suspend hibernate")
	case "init", "telinit":
		return hasWord(args, "0 1 6")
	case "reg":
		return hasWord(args, "delete")
	case "remove-item", "remove-itemproperty":
		return slices.ContainsFunc(args, func(w word) bool {
			return strings.HasPrefix(strings.ToUpper(w.value), "HK") && strings.Contains(w.value, ":")
		})
	case "format":
		return len(args) > 0 && strings.HasSuffix(args[0].value, ":")
	case "diskutil":
		return hasWord(args, "erasedisk erasevolume zerodisk partitiondisk reformat")
	case "dd":
		return slices.ContainsFunc(args, func(w word) bool { return strings.HasPrefix(w.value, "of=") && isDisk(w.value[3:]) })
	case "tee", "cp", "shred":
		return len(args) > 0 && isDisk(args[len(args)-1].value)
	}
	return strings.HasPrefix(name, "mkfs") || strings.HasPrefix(name, "newfs") || oneOf(name,
		`sudo sudoedit su doas pkexec run0 runas gsudo chroot mke2fs mkswap wipefs blkdiscard fdisk
		sfdisk cfdisk gdisk sgdisk parted diskpart bcdedit
		shutdown reboot halt poweroff kexec stop-computer restart-computer format-volume clear-disk`)
}

// mayHideOptions stops wildcard rules from allowing a command that a variable could make destructive.
func mayHideOptions(part *Part, args []word) {
	for _, arg := range args {
		if arg.value == "--" {
			return
		}
		if arg.dynamic {
			part.exceed(arg.source, arg.source+" is only known when it runs")
		}
	}
}

func (a *analyzer) remove(part *Part, args []word) {
	mayHideOptions(part, args)
	if !hasOption(args, "rR", "recursive") {
		return
	}
	if hasOption(args, "f", "force") {
		part.raise(Destructive, "it is a recursive forced delete")
	}
	for _, arg := range args {
		if arg.isOption() {
			part.exceed(arg.source, "it deletes whole folders")
			continue
		}
		for _, place := range a.places(arg.value) {
			if !arg.dynamic && (disk.Within(place.Abs, a.Root) || place.Abs == a.Home) {
				part.raise(Destructive, "it deletes "+place.Abs)
			}
		}
	}
}

// opensToAll reports whether a mode lets anyone write.
func opensToAll(mode word) bool {
	if bits, err := strconv.ParseUint(mode.value, 8, 16); err == nil {
		return bits&0o002 != 0
	}
	for clause := range strings.SplitSeq(mode.value, ",") {
		who, rights, _ := strings.Cut(strings.Replace(clause, "=", "+", 1), "+")
		if strings.Trim(who, "ugoa") == "" && strings.ContainsAny(who, "oa") && strings.Contains(rights, "w") {
			return true
		}
	}
	return false
}
