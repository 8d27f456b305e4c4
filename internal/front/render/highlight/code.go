package highlight

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers"
)

// MaxCode is the most bytes that are highlighted at once. More is left as it
// is, since lexing it would stall the screen.
const MaxCode = 64 << 10

// Code colours source text, and changes nothing else in it. The language is a
// name such as "go", or a file's name.
func (t *Theme) Code(language, code string) string {
	if t.Keyword == "" || language == "" || len(code) > MaxCode {
		return code
	}
	return t.lex(lexer(language), code)
}

// index holds the lexers by name, alias, file name and "*.extension". The
// registry's own look-up matches every pattern in turn, for milliseconds a miss.
var index = sync.OnceValue(func() map[string]chroma.Lexer {
	byKey := map[string]chroma.Lexer{}
	for _, l := range lexers.GlobalLexerRegistry.Lexers {
		config := l.Config()
		for _, key := range slices.Concat([]string{config.Name}, config.Aliases, config.Filenames) {
			key = strings.ToLower(key)
			if known := byKey[key]; known == nil || cmp.Or(config.Priority, 1) > cmp.Or(known.Config().Priority, 1) {
				byKey[key] = l
			}
		}
	}
	return byKey
})

func lexer(language string) chroma.Lexer {
	name := strings.ToLower(path.Base(language))
	ext := strings.TrimPrefix(cmp.Or(path.Ext(name), name), ".")
	return cmp.Or(index()[name], index()[ext], index()["*."+ext])
}

func (t *Theme) lex(l chroma.Lexer, code string) string {
	if l == nil {
		return code
	}
	tokens, err := chroma.Coalesce(l).Tokenise(&chroma.TokeniseOptions{State: "root"}, code+"\n")
	if err != nil {
		return code
	}
	var out strings.Builder
	rest := code
	for token := range tokens {
		// Only the caller's own bytes go out, whatever a lexer adds or drops.
		text := token.Value[:min(len(token.Value), len(rest))]
		if !strings.HasPrefix(rest, text) {
			break
		}
		out.WriteString(t.token(token.Type).Paint(text))
		rest = rest[len(text):]
	}
	return out.String() + rest
}

func (t *Theme) token(kind chroma.TokenType) Style {
	switch {
	case kind == chroma.KeywordType, kind == chroma.NameClass, kind == chroma.NameAttribute, kind.InSubCategory(chroma.NameBuiltin):
		return t.Type
	case kind.InCategory(chroma.Keyword), kind == chroma.OperatorWord, kind.InSubCategory(chroma.CommentPreproc):
		return t.Keyword
	case kind.InSubCategory(chroma.NameFunction), kind == chroma.NameTag, kind == chroma.NameDecorator:
		return t.Function
	case kind.InSubCategory(chroma.LiteralString):
		return t.String
	case kind.InSubCategory(chroma.LiteralNumber), kind == chroma.NameConstant:
		return t.Number
	case kind.InCategory(chroma.Comment):
		return t.Comment
	case kind == chroma.GenericInserted:
		return t.Good
	case kind == chroma.GenericDeleted:
		return t.Bad
	case kind == chroma.GenericHeading, kind == chroma.GenericSubheading:
		return t.Bold
	}
	return ""
}
