package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/rind/rind/llm"
	"github.com/rind/rind/llm/llmtest"
)

// TestScripts runs testdata/scripts. Beside testscript's own, they have these commands:
//
//	fake [-window N] [-models A,B] [STEPS]  start a fake of every provider; steps are llmtest.Steps in JSON
//	steps [-images] STEPS                   add answers
//	request [-images] N                     print request N (from 1, or from the end if negative) on stdout
//	requests [-images] N                    there were exactly N
//	reference N FILE...                     image request N carried the bytes of just these files, in order
//	extends [FROM]                          each request with tools, from number FROM on, extends the one before
//	drained                                 the fake refused nothing, and every step was used
//	exits STATUS PROGRAM ARGS...            exec, with that exit status
//	png FILE [WIDTH HEIGHT]                 write a picture that differs by name
//	capture NAME                            set a variable to the last stdout, trimmed
//
// $WORK is the working folder and $HOME lies outside it. $MODEL and
// $IMAGE_MODEL are values for --model and --image-model.
func TestScripts(t *testing.T) { runScripts(t, "scripts", "openai:fake", "openai:gpt-image-2", "") }

// TestProviders runs testdata/providers on every text API and every image API.
func TestProviders(t *testing.T) {
	for name, c := range map[string][3]string{
		"chat":       {"openai:fake", "openai:gpt-image-2"},
		"responses":  {"openai:gpt-5.5", "openai:gpt-image-2", `{"providers": {"openai": {"api": "responses"}}}`},
		"anthropic":  {"anthropic:claude-opus-5-5", "gemini:gemini-3-pro-image"},
		"gemini":     {"gemini:gemini-3-pro", "gemini:gemini-3-pro-image"},
		"openrouter": {"openrouter:anthropic/claude-sonnet-4.6", "openrouter:google/gemini-3-pro-image"},
	} {
		t.Run(name, func(t *testing.T) { runScripts(t, "providers", c[0], c[1], c[2]) })
	}
}

func runScripts(t *testing.T, dir, model, imageModel, config string) {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", dir),
		Setup: func(env *testscript.Env) error {
			home := env.WorkDir + "-home"
			env.Defer(func() { _ = os.RemoveAll(home) })
			env.Vars = append(env.Vars, "HOME="+home, "RIND_HOME="+filepath.Join(home, ".rind"), "MODEL="+model, "IMAGE_MODEL="+imageModel,
				"GOCACHE="+strings.TrimSpace(string(goCache)), "GORACE=atexit_sleep_ms=0", "GIT_CONFIG_NOSYSTEM=1")
			env.Values[fakeSlot{}] = new(*llmtest.Server)
			if err := os.MkdirAll(filepath.Join(home, ".rind"), 0o755); err != nil || config == "" {
				return err
			}
			return os.WriteFile(filepath.Join(home, ".rind", "config.json"), []byte(config), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fake": cmdFake, "steps": cmdSteps, "request": cmdRequest, "requests": cmdRequests, "reference": cmdReference,
			"extends": cmdExtends, "drained": cmdDrained, "exits": cmdExits, "png": cmdPNG, "capture": cmdCapture,
		},
	})
}

type fakeSlot struct{}

func fakeOf(ts *testscript.TestScript) *llmtest.Server {
	fake := *ts.Value(fakeSlot{}).(**llmtest.Server)
	if fake == nil {
		ts.Fatalf("no fake is running")
	}
	return fake
}

func stepsIn(ts *testscript.TestScript, file string) (steps []llmtest.Step) {
	decoder := json.NewDecoder(strings.NewReader(strings.ReplaceAll(ts.ReadFile(file), "$WORK", ts.Getenv("WORK"))))
	for decoder.DisallowUnknownFields(); decoder.More(); {
		var step llmtest.Step
		ts.Check(decoder.Decode(&step))
		steps = append(steps, step)
	}
	return steps
}

func number(ts *testscript.TestScript, text string) int {
	n, err := strconv.Atoi(text)
	ts.Check(err)
	return n
}

func cmdFake(ts *testscript.TestScript, _ bool, args []string) {
	script := llmtest.Script{Key: fakeKey}
	flags := flag.NewFlagSet("fake", flag.ContinueOnError)
	flags.IntVar(&script.Window, "window", 0, "")
	flags.Func("models", "", func(list string) error { script.Models = strings.Split(list, ","); return nil })
	ts.Check(flags.Parse(args))
	if flags.NArg() > 0 {
		script.Steps = stepsIn(ts, flags.Arg(0))
	}
	fake, err := llmtest.Start(script)
	ts.Check(err)
	ts.Defer(fake.Close)
	*ts.Value(fakeSlot{}).(**llmtest.Server) = fake
	for _, pair := range fakeEnv(fake.URL) {
		name, value, _ := strings.Cut(pair, "=")
		ts.Setenv(name, value)
	}
}

func cmdSteps(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "-images" {
		fakeOf(ts).AddImages(stepsIn(ts, args[1])...)
	} else {
		fakeOf(ts).Add(stepsIn(ts, args[0])...)
	}
}

func recorded(ts *testscript.TestScript, args []string) ([]llmtest.Request, int) {
	if args[0] == "-images" {
		return fakeOf(ts).ImageRequests(), number(ts, args[1])
	}
	return fakeOf(ts).Requests(), number(ts, args[0])
}

func nth(ts *testscript.TestScript, args []string) llmtest.Request {
	list, n := recorded(ts, args)
	if n < 0 {
		n += len(list) + 1
	}
	if n < 1 || n > len(list) {
		ts.Fatalf("there are %d requests", len(list))
	}
	return list[n-1]
}

func cmdRequest(ts *testscript.TestScript, _ bool, args []string) {
	r, out := nth(ts, args), ts.Stdout()
	fmt.Fprintf(out, "api: %s\nmodel: %s\nbytes: %d\n", r.API, r.Model, len(r.Body))
	if r.IsImage() {
		fmt.Fprintf(out, "references: %d\nsettings: %v\nprompt: %s\n", len(r.References), r.Settings, r.Prompt)
		return
	}
	fmt.Fprint(out, "tools:")
	for _, tool := range r.Tools {
		fmt.Fprint(out, " "+tool.Name)
	}
	fmt.Fprintf(out, "\nsystem: %s\n", r.System)
	for _, m := range r.Messages {
		fmt.Fprintf(out, "%s: %s%s\n", m.Role, m.Text(), strings.Repeat(" [image]", len(m.Images)))
		for _, call := range m.ToolCalls {
			fmt.Fprintf(out, "call: %s %s\n", call.Name, call.Arguments)
		}
	}
}

func cmdRequests(ts *testscript.TestScript, _ bool, args []string) {
	if list, want := recorded(ts, args); len(list) != want {
		ts.Fatalf("there are %d requests, not %d", len(list), want)
	}
}

func cmdReference(ts *testscript.TestScript, _ bool, args []string) {
	sent := nth(ts, []string{"-images", args[0]}).References
	if !slices.EqualFunc(sent, args[1:], func(image llm.Image, file string) bool { return bytes.Equal(image.Data, []byte(ts.ReadFile(file))) }) {
		ts.Fatalf("the request's %d references are not %v", len(sent), args[1:])
	}
}

func cmdExtends(ts *testscript.TestScript, _ bool, args []string) {
	list := fakeOf(ts).Requests()
	if len(args) > 0 {
		list = list[number(ts, args[0])-1:]
	}
	if list = slices.DeleteFunc(list, func(r llmtest.Request) bool { return len(r.Tools) == 0 }); len(list) < 2 {
		ts.Fatalf("there is nothing to compare")
	}
	for i := 1; i < len(list); i++ {
		ts.Check(list[i].Extends(list[i-1]))
	}
}

func cmdDrained(ts *testscript.TestScript, _ bool, _ []string) { ts.Check(fakeOf(ts).Err()) }

func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	if ts.Check(err); status != number(ts, args[0]) {
		ts.Fatalf("exit status %d, not %s", status, args[0])
	}
}

func cmdPNG(ts *testscript.TestScript, _ bool, args []string) {
	width, height := 64, 64
	if len(args) == 3 {
		width, height = number(ts, args[1]), number(ts, args[2])
	}
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o755))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), llmtest.PNG(width, height, args[0]), 0o644))
}

func cmdCapture(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}
