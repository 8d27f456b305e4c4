package plaintext

import "strings"

// CommonLines returns the sizes in bytes of the whole lines that two texts
// start with and end with. The two parts don't overlap.
func CommonLines(a, b string) (head, tail int) {
	for head < len(a) && head < len(b) && a[head] == b[head] {
		head++
	}
	head = strings.LastIndexByte(a[:head], '\n') + 1
	a, b = a[head:], b[head:]
	for tail < len(a) && tail < len(b) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	startsLine := func(text string) bool { return tail == len(text) || text[len(text)-1-tail] == '\n' }
	if startsLine(a) && startsLine(b) {
		return head, tail
	}
	_, whole, _ := strings.Cut(a[len(a)-tail:], "\n")
	return head, len(whole)
}
