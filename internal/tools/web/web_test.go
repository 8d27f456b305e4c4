package web_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rind/rind/agent"
	"github.com/rind/rind/internal/policy"
	"github.com/rind/rind/internal/tools/web"
)

// A site stands in for the whole network: no name is looked up, and whatever is dialled, the connection goes to one local server.
type site struct {
	t       *testing.T
	tool    agent.Tool
	answer  string
	dialled []string
}

func newSite(t *testing.T, handler http.HandlerFunc) *site {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	p, err := policy.New(policy.Config{
		Root: t.TempDir(), Allow: []string{"web_fetch(allowed.test)", "web_fetch(localhost)"}, Deny: []string{"web_fetch(denied.test)"},
	})
	if err != nil {
		t.Fatal(err)
	}
	s := &site{t: t, answer: "203.0.113.7"}
	s.tool = web.Tool(p.Gate, web.Network{
		Resolve: func(context.Context, string, string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr(s.answer)}, nil
		},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			s.dialled = append(s.dialled, address)
			return net.Dial("tcp", server.Listener.Addr().String())
		},
	})
	return s
}

// fetch returns the result's content, or the error's text after "error: ".
func (s *site) fetch(url string, offset int) string {
	result, err := s.tool.Call(s.t.Context(), fmt.Sprintf(`{"url":%q,"offset":%d}`, url, offset))
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Content
}

func (s *site) want(url, part string) {
	s.t.Helper()
	if got := s.fetch(url, 0); !strings.Contains(got, part) {
		s.t.Errorf("%s: got %.200q, want %q in it", url, got, part)
	}
}

func serve(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func TestTypesAndCharsets(t *testing.T) {
	padding := strings.Repeat("x", 2000)
	for _, c := range [][3]string{
		{"text/html", `<title>Guide</title><nav>Menu</nav><script>run()</script><p>See <a href="../b">this</a>.<img src="data:image/png,x">
			<table><tr><th>k<tr><td>value</table><footer>Legal</footer>`,
			"# Guide\n\nSee [this](http://docs.test/b).\n\n| k |\n|---|\n| value |"},
		{"text/html", `<base href="/v2/"><a href="c">c</a>`, "[c](http://docs.test/v2/c)"},
		{"text/html", "<meta charset=gbk><p>\xd6\xd0\xce\xc4", "中文"},
		{"text/plain; charset=iso-8859-1", "caf\xe9 <b>", "café <b>"},
		{"application/json", `["` + padding + `é"]`, `["` + padding + `é"]`},
		{"application/pdf", "%PDF",
			"error: the page is application/pdf, and only HTML, text and JSON can be read; look for it in one of those"},
	} {
		if got := newSite(t, serve(c[0], c[1])).fetch("http://docs.test/a/page", 0); got != c[2] {
			t.Errorf("%s: got %q, want %q", c[0], got, c[2])
		}
	}
}

func TestPartsAddUpToThePage(t *testing.T) {
	page := "a" + strings.Repeat("字", 30000)
	s := newSite(t, serve("text/plain", page))
	more := regexp.MustCompile(`\n\[\d+ bytes remain; go on with offset (\d+)\]$`)
	whole, parts := "", 0
	for offset := 0; ; {
		part := s.fetch("http://docs.test", offset)
		whole += more.ReplaceAllString(part, "")
		parts++
		next := more.FindStringSubmatch(part)
		if next == nil || !utf8.ValidString(part) {
			break
		}
		offset, _ = strconv.Atoi(next[1])
	}
	if whole != page || parts != 3 || len(s.dialled) != 1 {
		t.Errorf("got %d of %d bytes in %d parts, by %d requests", len(whole), len(page), parts, len(s.dialled))
	}
	if got := s.fetch("http://docs.test", len(page)); !strings.HasPrefix(got, "error: the page ends") {
		t.Errorf("past the end: %q", got)
	}
}

func TestRefusalsDialNothing(t *testing.T) {
	s := newSite(t, serve("text/plain", "hello"))
	for _, s.answer = range []string{
		"127.0.0.1", "10.0.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1",
	} {
		s.want("http://docs.test", "is a private address")
	}
	s.want("http://10.0.0.1", "is a private address")
	s.want("file:///notes.txt", "only http and https")
	s.want("http://2130706433", "not a host")
	if len(s.dialled) > 0 {
		t.Errorf("dialled %v", s.dialled)
	}
}

func TestTheCheckedAddressIsDialledWithNoCredentials(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s %q", r.Host, r.Header.Get("Authorization"))
	})
	s.want("http://me:secret@Docs.Test./", `docs.test ""`)
	s.want("http://localhost:3000", "localhost:3000")
	s.want("http://[::1]", "[::1]")
	if got := strings.Join(s.dialled, " "); got != "203.0.113.7:80 127.0.0.1:3000 [::1]:80" {
		t.Errorf("dialled %s", got)
	}
}

func TestRedirects(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/go":
			http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/gone":
			http.NotFound(w, r)
		default:
			_, _ = io.WriteString(w, "at "+r.Host)
		}
	})
	for to, want := range map[string]string{
		"/end":                 "at docs.test",
		"http://allowed.test/": "[Redirected to http://allowed.test/]\nat allowed.test",
		"http://other.test/x":  "call web_fetch with http://other.test/x",
		"http://denied.test/":  "error: blocked",
		"http://localhost/":    "error: refused",
		"ftp://docs.test/":     "only http and https",
		"/loop":                "redirects more than",
		"/gone":                "answered 404",
	} {
		s.want("http://docs.test/go?to="+to, want)
	}
}

func TestSizeAndTimeAreLimited(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = io.WriteString(packer, strings.Repeat("a", 6<<20))
		packer.Close()
	})
	s.want("http://docs.test/big", "larger than 5 MB")
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := s.tool.Call(ctx, `{"url":"http://docs.test/slow"}`); err == nil || !strings.Contains(err.Error(), "took too long") {
		t.Errorf("got %v", err)
	}
}
