// Package sandbox starts a program that can read some files and do nothing else.
package sandbox

// Rules say what a confined program may see. It can write only the null
// device, and has no network.
type Rules struct {
	// Read are files and whole folders to read and run. A link is not followed.
	Read []string
	// List are folders under which names may be listed.
	List []string
}
