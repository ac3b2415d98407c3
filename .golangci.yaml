version: "2"

run:
  # Leaves the cloud providers' service discovery out of the stand-in collector, as its build does.
  build-tags: [remove_all_sd]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - godox
    - intrange
    - makezero
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # Nothing can be done about a failed write to a terminal or to a client that has left.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(slog|klog|log)\.((Debug|Info|Warn|Warning|Error|Print|Fatal|Panic)(f|ln|S|Context)?|Log|Default|V|Background)$
          pkg: ^(log|log/slog|k8s\.io/klog/v2|sigs\.k8s\.io/controller-runtime/pkg/log)$
          msg: the logger travels in the context, so use log.FromContext(ctx) or logging.Warn
        - pattern: ^(logr|klog)\.FromContext|\.GetLogger$
          msg: there is one way to get the logger, log.FromContext(ctx) of controller-runtime
    nolintlint: {require-explanation: true, require-specific: true}
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
  exclusions:
    presets: [std-error-handling]
    rules:
      # Tests, stand-ins and tools log as they like.
      - {linters: [forbidigo], path-except: ^(cmd|internal)/}
      - {linters: [forbidigo], path: _test\.go$}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
