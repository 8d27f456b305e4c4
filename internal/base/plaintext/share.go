package plaintext

import "unsafe"

// SharedString is string(data) without the copy, for the content of a file
// that may be large. Nobody may change data afterwards.
func SharedString(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// SharedBytes is []byte(text) without the copy. Nobody may change the result.
func SharedBytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
