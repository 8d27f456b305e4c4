// Package sandbox starts programs under limits that the kernel enforces.
// [Start] is for one that only reads, and [Enclose] for one that also writes.
package sandbox

// Rules say what a confined program may see. It can write only the null
// device, and has no network.
type Rules struct {
	// Read are files and whole folders to read and run. A link is not followed.
	Read []string
	// List are folders under which names may be listed.
	List []string
}

// A Layout is all that an enclosed program finds of the machine's files.
// Its paths are absolute, and lead through no link.
type Layout struct {
	// Places may nest: the deeper one holds, and of two at one path the later.
	Places []Place
	// Hidden are paths in the places that can't be read or changed.
	Hidden []string
	// Frozen are paths in the places that can't be changed.
	Frozen []string
	// Names are those that can't be made in a place that is Guarded, where the
	// system can forbid that. They are constants, in lower case.
	Names []string
}

// A Place puts Source, a file or folder of the machine, at Path.
type Place struct {
	Kind         Kind
	Path, Source string
	// Guarded is set for the place where [Layout.Names] hold.
	Guarded bool
}

// A Kind says what a program can do with a [Place].
type Kind int

// The kinds. Empty and Temporary have no source.
const (
	Readable Kind = iota
	Writable
	// Empty is a folder that holds only the places under it.
	Empty
	// Temporary is a folder whose content ends with the program.
	Temporary
	// Link is a symbolic link to the source.
	Link
)
