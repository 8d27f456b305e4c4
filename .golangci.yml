version: "2"
run:
  build-tags: [fulldisk, node, chromium, postgres, realmodel, sdk, media]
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
        public-base:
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
        formats:
          files:
            - "${config-path}/internal/base/**"
            - "${config-path}/server/**"
            - "!${config-path}/server/internal/storetest/**"
            - "!$test"
          list-mode: lax
          deny: [{pkg: github.com/rind/rind/internal, desc: imports point down}]
          allow:
            - github.com/rind/rind/internal/base
        core:
          files:
            - "${config-path}/internal/{catalog,project,policy}/**"
            - "!$test"
          list-mode: lax
          deny: [{pkg: github.com/rind/rind/internal, desc: imports point down}]
          allow:
            - github.com/rind/rind/internal/base
            - github.com/rind/rind/internal/catalog
            - github.com/rind/rind/internal/project
            - github.com/rind/rind/internal/policy
        tool-sets:
          files:
            - "${config-path}/internal/{tools,studio}/**"
            - "!$test"
          list-mode: lax
          deny: [{pkg: github.com/rind/rind/internal, desc: imports point down}]
          allow:
            - github.com/rind/rind/internal/base
            - github.com/rind/rind/internal/catalog
            - github.com/rind/rind/internal/project
            - github.com/rind/rind/internal/policy
            - github.com/rind/rind/internal/tools
            - github.com/rind/rind/internal/studio
        conversation:
          files:
            - "${config-path}/internal/conversation/**"
            - "!$test"
          list-mode: lax
          deny: [{pkg: github.com/rind/rind/internal, desc: imports point down}]
          allow:
            - github.com/rind/rind/internal/base
            - github.com/rind/rind/internal/catalog
            - github.com/rind/rind/internal/project
            - github.com/rind/rind/internal/policy
            - github.com/rind/rind/internal/tools
            - github.com/rind/rind/internal/studio
            - github.com/rind/rind/internal/conversation
            - github.com/rind/rind/internal/app/control # only types, for the events that conversations emit
        app:
          files:
            - "${config-path}/internal/app/**"
            - "!$test"
          list-mode: lax
          deny: [{pkg: github.com/rind/rind/internal, desc: imports point down}]
          allow:
            - github.com/rind/rind/internal/base
            - github.com/rind/rind/internal/catalog
            - github.com/rind/rind/internal/project
            - github.com/rind/rind/internal/policy
            - github.com/rind/rind/internal/tools
            - github.com/rind/rind/internal/studio
            - github.com/rind/rind/internal/conversation
            - github.com/rind/rind/internal/app
        front-ends:
          files:
            - "${config-path}/internal/front/**"
            - "!$test"
          list-mode: lax
          deny: [{pkg: github.com/rind/rind/internal, desc: imports point down}]
          allow:
            - github.com/rind/rind/internal/base
            - github.com/rind/rind/internal/catalog
            - github.com/rind/rind/internal/project
            - github.com/rind/rind/internal/policy
            - github.com/rind/rind/internal/tools
            - github.com/rind/rind/internal/studio
            - github.com/rind/rind/internal/conversation
            - github.com/rind/rind/internal/app
            - github.com/rind/rind/internal/front
        cli:
          files:
            - "${config-path}/internal/cli/**"
            - "${config-path}/cmd/**"
            - "!$test"
          list-mode: lax
          deny: [{pkg: github.com/rind/rind/internal, desc: imports point down}]
          allow:
            - github.com/rind/rind/internal/base
            - github.com/rind/rind/internal/catalog
            - github.com/rind/rind/internal/project
            - github.com/rind/rind/internal/policy
            - github.com/rind/rind/internal/tools
            - github.com/rind/rind/internal/studio
            - github.com/rind/rind/internal/conversation
            - github.com/rind/rind/internal/app
            - github.com/rind/rind/internal/front
            - github.com/rind/rind/internal/cli
        no-layer:
          # A new folder under internal/ has to be given a layer before it can import any.
          files:
            - "${config-path}/internal/**"
            - "!${config-path}/internal/{base,catalog,project,policy,tools,studio,conversation,app,front,cli,dev}/**"
          deny: [{pkg: github.com/rind/rind, desc: this folder is in no layer}]
        server-is-a-front-end:
          files: ["${config-path}/internal/**", "!${config-path}/internal/{front,cli,dev}/**", "!$test"]
          deny: [{pkg: github.com/rind/rind/server, desc: imports point down}]
        vendor-sdks:
          files: ["$all", "!${config-path}/llm/internal/sdktest/*_test.go"]
          deny:
            - {pkg: github.com/openai, desc: a vendor's SDK is only a reference for llm/internal/sdktest}
            - {pkg: github.com/anthropics, desc: a vendor's SDK is only a reference for llm/internal/sdktest}
            - {pkg: google.golang.org/genai, desc: a vendor's SDK is only a reference for llm/internal/sdktest}
