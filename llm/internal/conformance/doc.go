// Package conformance holds the one suite of tests that every adapter must
// pass, against the fakes of package llmtest and, with the build tag
// realmodel, against real servers.
package conformance
