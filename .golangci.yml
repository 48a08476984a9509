version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      # Closing what was only read cannot lose data; code that wrote checks Close itself.
      # A command's Writer keeps its first error, and the framework or Close reports it.
      exclude-functions:
        - (github.com/nacre-sh/nacre/internal/abi.Descriptors).Close
        - (*github.com/nacre-sh/nacre/internal/guest/command.Writer).Write
        - (*github.com/nacre-sh/nacre/internal/guest/command.Writer).WriteString
        - (*github.com/nacre-sh/nacre/internal/guest/command.Writer).WriteByte
    staticcheck:
      # ST1005: messages are worded as bash and the GNU tools word them.
      checks: [all, -ST1005, -QF1001, -QF1008]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: receiver-naming
        - name: indent-error-flow
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
  exclusions:
    presets: [std-error-handling]
    rules:
      # Examples end on log.Fatal, as the standard library's do.
      - path: example.*_test\.go
        text: exitAfterDefer

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
