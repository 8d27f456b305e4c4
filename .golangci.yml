version: "2"
run:
  build-tags: [fulldisk, node, chromium, postgres, realmodel, sdk]
  allow-serial-runners: true
  timeout: 30m
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
linters:
  default: standard
  enable: [depguard, errorlint, gochecknoinits, nolintlint, revive, unconvert]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: indent-error-flow
        - name: unreachable-code
        - name: file-length-limit
          arguments: [{max: 600}]
    depguard:
      # The layers of docs/architecture.md, lowest first.
      rules:
        base:
          files: ["${config-path}/*.go", "${config-path}/ui/*.go", "${config-path}/llm/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/rind/rind$]
        adapters:
          files: ["${config-path}/llm/**", "!$test"]
          deny:
            - {pkg: github.com/rind/rind/agent, desc: imports point down}
            - {pkg: github.com/rind/rind/internal, desc: imports point down}
            - {pkg: github.com/rind/rind/server, desc: imports point down}
        agent:
          files: ["${config-path}/agent/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/rind/rind$
            - github.com/rind/rind/llm$
            - github.com/google/jsonschema-go
        core:
          files:
            - "${config-path}/internal/{catalog,control,disk,frontmatter,picture,plainjson,plaintext,policy,project,session,slug,unidiff,words}/**"
            - "!$test"
          deny:
            - {pkg: github.com/rind/rind/internal/workspace, desc: imports point down}
            - {pkg: github.com/rind/rind/internal/studio, desc: imports point down}
            - {pkg: github.com/rind/rind/internal/mcpclient, desc: imports point down}
        below-app:
          files:
            - "${config-path}/internal/{catalog,control,disk,frontmatter,picture,plainjson,plaintext,policy,project,session,slug,unidiff,words}/**"
            - "${config-path}/internal/{workspace,studio,mcpclient,hooks,workers,showui}/**"
            - "${config-path}/server/**"
            - "!$test"
          deny:
            - {pkg: github.com/rind/rind/internal/app, desc: imports point down}
        below-front-ends:
          files:
            - "${config-path}/internal/{catalog,control,disk,frontmatter,picture,plainjson,plaintext,policy,project,session,slug,unidiff,words}/**"
            - "${config-path}/internal/{workspace,studio,mcpclient,hooks,workers,showui,app}/**"
            - "!$test"
          deny:
            - {pkg: github.com/rind/rind/internal/tui, desc: imports point down}
            - {pkg: github.com/rind/rind/internal/plain$, desc: imports point down}
            - {pkg: github.com/rind/rind/internal/acp, desc: imports point down}
            - {pkg: github.com/rind/rind/internal/mcpserve, desc: imports point down}
            - {pkg: github.com/rind/rind/internal/webapp, desc: imports point down}
            - {pkg: github.com/rind/rind/server, desc: imports point down}
        below-cli:
          files: ["$all", "!${config-path}/cmd/**", "!${config-path}/internal/cli/**", "!$test"]
          deny:
            - {pkg: github.com/rind/rind/internal/cli, desc: imports point down}
        vendor-sdks:
          files: ["$all", "!${config-path}/llm/internal/sdktest/*_test.go"]
          deny:
            - {pkg: github.com/openai, desc: a vendor's SDK is only a reference for llm/internal/sdktest}
            - {pkg: github.com/anthropics, desc: a vendor's SDK is only a reference for llm/internal/sdktest}
            - {pkg: google.golang.org/genai, desc: a vendor's SDK is only a reference for llm/internal/sdktest}
