package script

import "strings"

func (a *analyzer) sed(part *Part, words []word) {
	args := a.scan(part, usage{short: "nErsuze:i?", long: "quiet silent regexp-extended expression: in-place"}, words)
	programs := args.all("e expression")
	files := args.operands
	if len(programs) == 0 && len(files) > 0 {
		programs, files = []string{files[0].value}, files[1:]
		if args.operands[0].dynamic {
			a.names(part, args.operands[0])
		}
	}
	for _, program := range programs {
		if !sedOnlyPrints(program) {
			part.exceed(program, "the sed script may write a file or run a command")
		}
	}
	for _, file := range files {
		a.reads(part, file)
	}
	if args.has("i in-place") {
		for _, file := range files {
			a.changes(part, file)
		}
		part.raise(Other, "it edits files")
	}
}

// sedOnlyPrints accepts addresses, substitutions and the commands that take no argument.
func sedOnlyPrints(program string) bool {
	for rest, ok := program, true; rest != ""; {
		switch c := rest[0]; {
		case strings.IndexByte("0123456789,$~+!;{} \npPdDqQnNgGhHx=", c) >= 0:
			rest = rest[1:]
		case c == '/':
			rest, ok = pastDelimiter(rest[1:], c, true)
		case c == 's' && len(rest) > 1 && strings.IndexByte("/|#,:@!_", rest[1]) >= 0:
			delimiter := rest[1]
			rest, ok = pastDelimiter(rest[2:], delimiter, true)
			if ok {
				rest, ok = pastDelimiter(rest, delimiter, false)
			}
			rest = strings.TrimLeft(rest, "gpiI0123456789")
		default:
			return false
		}
		if !ok {
			return false
		}
	}
	return true
}

// pastDelimiter refuses a delimiter that may be inside brackets, where seds disagree.
func pastDelimiter(text string, delimiter byte, pattern bool) (string, bool) {
	for i := 0; i < len(text) && text[i] != '\n'; i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == delimiter:
			return text[i+1:], true
		case text[i] == '[' && pattern:
			length := bracketLength(text[i:])
			if length < 0 || strings.IndexByte(text[i:i+length], delimiter) >= 0 {
				return "", false
			}
			i += length - 1
		}
	}
	return "", false
}

func bracketLength(text string) int {
	i := len(text) - len(strings.TrimPrefix(strings.TrimPrefix(text[1:], "^"), "]"))
	for ; i < len(text); i++ {
		switch {
		case text[i] == ']':
			return i + 1
		case strings.HasPrefix(text[i:], "[:"):
			end := strings.Index(text[i+2:], ":]")
			if end < 0 {
				return -1
			}
			i += end + 3
		case strings.HasPrefix(text[i:], "[."), strings.HasPrefix(text[i:], "[="):
			return -1
		}
	}
	return -1
}
