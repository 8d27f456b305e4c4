package server_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rind/rind"
	"github.com/rind/rind/server"
)

// bare writes the frames that the server would, with no runtime and no store,
// and then waits for hold if there is one.
func bare(count int, flushEach bool, hold <-chan struct{}) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		const id = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		e := delta("a few words")
		e.Meta = rind.Meta{RunID: id, ThreadID: id, Role: "assistant"}
		for i := range count {
			e.ID = id + "-" + strconv.Itoa(i)
			text, _ := json.Marshal(e)
			fmt.Fprintf(w, "id: %d\n\ndata: %s\n\n", i, text)
			if flushEach {
				w.(http.Flusher).Flush()
			}
		}
		if hold != nil {
			<-hold
		}
	})
}

func framework(count int, hold <-chan struct{}, options ...server.Option) http.Handler {
	return server.New(onText(func(run *rind.Run, _ rind.Event) error {
		for range count {
			if err := run.Emit(delta("a few words")); err != nil {
				return err
			}
		}
		if hold != nil {
			<-hold
		}
		return nil
	}), options...)
}

// BenchmarkSSE compares events a second with a bare handler that flushes each
// frame, as a stream must; the target is 0.7. A bare handler that never flushes
// isn't a stream, and is there as the ceiling.
func BenchmarkSSE(b *testing.B) {
	const count = 20_000
	handlers := []http.Handler{
		bare(count, true, nil), bare(count, false, nil),
		framework(count, nil), framework(count, nil, server.WithStore(server.NewFileStore(b.TempDir()))),
	}
	var urls []string
	for _, handler := range handlers {
		listener := httptest.NewServer(handler)
		defer listener.Close()
		urls = append(urls, listener.URL+"/api/chat")
	}
	took := make([]float64, len(urls))
	for b.Loop() {
		for i, url := range urls {
			start := time.Now()
			response, err := http.Post(url, "application/json", strings.NewReader(hello))
			if err != nil {
				b.Fatal(err)
			}
			if n, err := io.Copy(io.Discard, response.Body); err != nil || n < count*200 {
				b.Fatalf("read %d bytes: %v", n, err)
			}
			response.Body.Close()
			took[i] += time.Since(start).Seconds()
		}
	}
	b.ReportMetric(count*float64(b.N)/took[2], "events/s")
	b.ReportMetric(took[0]/took[2], "x-bare")
	b.ReportMetric(took[0]/took[3], "files-x-bare")
	b.ReportMetric(took[1]/took[2], "x-unflushed")
}

const streamsVariable = "RIND_BENCH_STREAMS"

// BenchmarkOpenStreams compares the memory of a process that holds 1,000 open
// streams with a bare handler's; the target is 1.5. Each is this benchmark run
// again as a child. MB is resident memory, as ps reports it. The runtime
// ratio leaves out the program's code, and counts pages that were never touched.
func BenchmarkOpenStreams(b *testing.B) {
	if kind := os.Getenv(streamsVariable); kind != "" {
		holdStreams(kind)
	}
	var ours, theirs footprint
	for b.Loop() {
		theirs, ours = measureStreams(b, "bare"), measureStreams(b, "server")
	}
	b.ReportMetric(ours.resident/1e6, "MB")
	b.ReportMetric(theirs.resident/1e6, "bare-MB")
	b.ReportMetric(ours.resident/theirs.resident, "x-bare")
	b.ReportMetric(ours.runtime/theirs.runtime, "runtime-x-bare")
}

type footprint struct{ resident, runtime float64 }

func holdStreams(kind string) {
	handler := framework(1, make(chan struct{}))
	if kind == "bare" {
		handler = bare(2, true, make(chan struct{}))
	}
	fmt.Fprintln(os.Stderr, httptest.NewServer(handler).Listener.Addr())
	_, _ = os.Stdin.Read(make([]byte, 1))
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	fmt.Fprintln(os.Stderr, stats.Sys-stats.HeapReleased)
	os.Exit(0)
}

func measureStreams(b *testing.B, kind string) (size footprint) {
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	child := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkOpenStreams$")
	child.Env = append(os.Environ(), streamsVariable+"="+kind)
	in, err := child.StdinPipe()
	check(err)
	out, err := child.StderrPipe()
	check(err)
	check(child.Start())
	var address string
	_, err = fmt.Fscanln(out, &address)
	check(err)
	for range 1000 {
		conn, err := net.Dial("tcp", address)
		check(err)
		defer conn.Close()
		fmt.Fprintf(conn, "POST /api/chat HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", len(hello), hello)
		for lines, line := bufio.NewReader(conn), ""; !strings.Contains(line, "a few words"); {
			line, err = lines.ReadString('\n')
			check(err)
		}
	}
	report, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(child.Process.Pid)).Output()
	check(err)
	_, err = fmt.Sscan(string(report), &size.resident)
	check(err)
	size.resident *= 1024
	check(in.Close())
	_, err = fmt.Fscanln(out, &size.runtime)
	check(err)
	check(child.Wait())
	return size
}
