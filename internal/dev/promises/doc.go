// Package promises has no code. Its tests hold every release to the exported
// names, commands, flags, routes, events and tools of those before it.
package promises
