version: "2"
run:
  tests: true
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocognit
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        offline:
          files: ["!$test"]
          deny:
            - {pkg: net$, desc: firstgate opens no socket}
            - {pkg: net/http, desc: firstgate opens no socket}
            - {pkg: os/exec, desc: firstgate runs no other program}
        bundle:
          files: ["**/bundle/**"]
          deny:
            - {pkg: github.com/firstgate/firstgate/analyzer, desc: "imports run cmd → rules → analyzer → bundle"}
            - {pkg: github.com/firstgate/firstgate/rules, desc: "imports run cmd → rules → analyzer → bundle"}
        analyzer:
          files: ["**/analyzer/**", "!$test"]
          deny:
            - {pkg: github.com/firstgate/firstgate/rules, desc: the engine knows no pack}
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/firstgate/firstgate]
