// Package promises has no code. Its test holds every release to the exported
// names, commands and flags of those before it.
package promises
