package script

import "strings"

// A usage lists the options with which a program only reads. After a name, ":"
// means that it takes text, "<" that it takes a file to read, "?" that it may
// have text joined to it, and "=" that it must.
type usage struct {
	short string
	// long has spaces between its names. Any of them may have "=text".
	long string
	// permutes is set if options may follow operands on every system.
	permutes bool
	// apart is set for a program that doesn't use getopt: an option that takes
	// text must be a word by itself.
	apart bool
}

type option struct {
	name  string
	value word
}

type arguments struct {
	options  []option
	operands []word
}

func (args arguments) has(names string) bool { return len(args.all(names)) > 0 }

func (args arguments) all(names string) (found []string) {
	for _, o := range args.options {
		if oneOf(o.name, names) {
			found = append(found, o.value.value)
		}
	}
	return found
}

func (u usage) kind(name string, long bool) (kind byte, known bool) {
	if long {
		for entry := range strings.FieldsSeq(u.long) {
			if strings.TrimRight(entry, ":<=") == name {
				return entry[len(entry)-1], true
			}
		}
		return 0, false
	}
	i := strings.Index(u.short, name)
	if i < 0 || strings.ContainsAny(name, ":<?") {
		return 0, isNumber(name)
	}
	return (u.short + " ")[i+1], true
}

// scan reads arguments as getopt would. An option that the usage lacks is
// beyond reading, since many write a file or start a program.
func (a *analyzer) scan(part *Part, u usage, words []word) (args arguments) {
	for i := 0; i < len(words); i++ {
		w := words[i]
		switch {
		case w.dynamic:
			a.names(part, w)
			continue
		case w.value == "--":
			for _, operand := range words[i+1:] {
				if operand.dynamic {
					a.names(part, operand)
				}
			}
			args.operands = append(args.operands, words[i+1:]...)
			return args
		case !w.isOption():
			args.operands = append(args.operands, w)
			continue
		}
		rest, long := strings.CutPrefix(w.value[1:], "-")
		for rest != "" {
			name := rest[:1]
			value := rest[1:]
			joined := len(rest) > 1
			rest = value
			if long {
				name, value, joined = strings.Cut(w.value[2:], "=")
				rest = ""
			}
			kind, known := u.kind(name, long)
			if !known || kind == '=' && !joined || u.apart && !long && kind == ':' && len(w.value) > 2 {
				part.exceed(w.source, "the option "+w.value+" may do more than read")
				break
			}
			o := option{name: name}
			if kind == ':' || kind == '<' || kind == '?' || long {
				o.value = w.with(value)
				rest = ""
			}
			if (kind == ':' || kind == '<') && !joined && i+1 < len(words) {
				i++
				o.value = words[i]
			}
			// BSD's programs take an option that follows an operand for a file.
			if kind == '<' || o.value.dynamic || kind == ':' && !joined && len(args.operands) > 0 && !u.permutes {
				a.reads(part, o.value)
			} else if kind == ':' && !joined && !u.permutes { // on some system the option may take nothing
				a.secret(part, o.value)
			}
			args.options = append(args.options, o)
		}
	}
	return args
}
