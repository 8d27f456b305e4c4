package main

import "fmt"

const (
	modelName = "instant"
	prompt    = "Read the files."
	// fileText opens each file, and so shows in a request that a read worked.
	fileText = "text-of-a-file"
)

// An agent is how to run one program against the instant model.
type agent struct {
	name, path string
	// setup runs once. headless answers the prompt, and screen opens the terminal UI.
	setup, headless, screen []string
	env                     []string
	// config is a file under the home folder, in which $WORK is the working folder.
	configPath, config string
	// call returns the cheapest call that takes in a file.
	call func(path string) (tool, arguments string)
	// ready is on the screen once the input box is.
	ready string
}

func reader(tool string) func(string) (string, string) {
	return func(path string) (string, string) { return tool, fmt.Sprintf(`{"path":%q}`, path) }
}

func rindAgent(path, url string) agent {
	model := []string{"--model", "openai:" + modelName}
	return agent{
		name: "rind", path: path, setup: []string{"init"}, screen: model, ready: modelName, call: reader("read_file"),
		headless: append([]string{"--max-steps", "2000", "-p", prompt}, model...),
		env:      []string{"OPENAI_API_KEY=none", "OPENAI_BASE_URL=" + url},
	}
}

func piAgent(path, url string) agent {
	model := []string{"--provider", "bench", "--model", modelName}
	return agent{
		name: "pi", path: path, screen: model, headless: append([]string{"-p", prompt}, model...), ready: modelName, call: reader("read"),
		env:        []string{"PI_OFFLINE=1", "PI_TELEMETRY=0", "PI_SKIP_VERSION_CHECK=1"},
		configPath: ".pi/agent/models.json",
		config: fmt.Sprintf(`{"providers":{"bench":{"baseUrl":"%s/v1","api":"openai-completions",`+
			`"apiKey":"none","models":[{"id":%q}]}}}`, url, modelName),
	}
}

// Codex has no tool that only reads, so its step includes starting cat.
func codexAgent(path, url string) agent {
	return agent{
		name: "Codex", path: path, screen: []string{"--no-daemon"}, headless: []string{"exec", prompt}, ready: "Ask Codex",
		call:       func(path string) (string, string) { return "exec_command", fmt.Sprintf(`{"cmd":"cat %s"}`, path) },
		env:        []string{"BENCH_KEY=none"},
		configPath: ".codex/config.toml",
		config: fmt.Sprintf(`model = %q
model_provider = "bench"
model_providers.bench = {name = "bench", base_url = "%s/v1", env_key = "BENCH_KEY", wire_api = "responses"}
projects."$WORK".trust_level = "trusted"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
tui.show_tooltips = false
features.apps = false
features.plugins = false
features.remote_plugin = false
features.api_key_model_discovery = false
features.in_app_updates = false
features.daemon_updates = false
features.daemon_auto_start = false
`, modelName, url),
	}
}
