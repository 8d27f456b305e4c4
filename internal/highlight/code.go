package highlight

import (
	"path"
	"strings"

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

// lexer tries a file's extension first: matching its name scans every lexer.
func lexer(language string) chroma.Lexer {
	if ext := path.Ext(language); len(ext) > 1 && ext != ".txt" {
		language = ext[1:]
	}
	return lexers.Get(language)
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
