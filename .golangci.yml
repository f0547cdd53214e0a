version: "2"

run:
  timeout: 30m
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - misspell # with no locale, it accepts British and American spelling
    - nolintlint
    - rowserrcheck
    - unconvert
    - wastedassign
  settings:
    misspell:
      ignore-rules:
        - extention # an element of Kettle's files
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
