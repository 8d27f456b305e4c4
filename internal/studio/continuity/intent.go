package continuity

import (
	"slices"
	"strings"

	"github.com/rind/rind/internal/base/words"
	"github.com/rind/rind/internal/studio/library"
)

// Phrases that tell what a message is about, parted by commas.
const (
	seriesPhrases = "episode,episodes,ep,comic,comics,storyboard,series,canon,draw,redraw,illustrate,caption,hashtags," +
		"chapter,manga,webtoon,next post,new post,a post,next one,next strip,panels,instalment,installment,episodio,folge," +
		"一集,一期,一话,一話,一篇,上集,下集,本集,续集,上期,下期,漫画,漫畫,连载,連載,系列,分镜,画一,四格,文案,次回,続き,エピソード,다음 화,만화"
	codePhrases = "build,test,tests,bug,bugs,code,compile,compiler,refactor,lint,function,method,commit,merge,rebase,git,diff,deploy,ci," +
		"api,endpoint,server,database,sql,dependency,dependencies,error,exception,crash,panic,debug,implement,fix," +
		"readme,repo,package,module,golang,py,js,ts,rs,json,yaml,代码,编译,构建,测试,报错,修复,函数,重构,部署,接口"
	newSeriesPhrases = "new series,new space,another series,different series,second series,separate series,a series,spin off,spinoff," +
		"new comic series,new webcomic,start a comic,start a new comic,a weekly,a daily,a monthly,new weekly,new daily," +
		"新系列,新的系列,另一个系列,一个系列,新连载,新的连载,新栏目,新しいシリーズ"
)

func mentions(text words.Phrase, phrases string) bool {
	return slices.ContainsFunc(strings.Split(phrases, ","), func(phrase string) bool { return text.Has(words.Split(phrase)) })
}

// numbersAnEpisode reports whether a text has the likes of 第3集 or 第十二话.
func numbersAnEpisode(text words.Phrase) bool {
	fields := strings.Fields(string(text))
	for i, field := range fields {
		counted := slices.ContainsFunc(fields[i:min(i+5, len(fields))], func(unit string) bool { return strings.Contains("集期话話", unit) })
		if field == "第" && counted {
			return true
		}
	}
	return false
}

// WantsSeries guesses whether a message that names no space is work on the usual
// one. In doubt, a conversation's first message is, and a later one goes on with
// whatever came before. A wrong no costs the model one call of get_context_packet.
func (s Studio) WantsSeries(message string, first bool) bool {
	text := words.Split(message[:min(len(message), maxScanned)])
	if mentions(text, seriesPhrases) || numbersAnEpisode(text) {
		return true
	}
	cast, _ := s.library.List(library.Character) // Attach reports what is wrong
	if len(library.Named(cast, text)) > 0 {
		return true
	}
	return first && !mentions(text, codePhrases)
}
