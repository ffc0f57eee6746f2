version: "2"
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck and unused
  enable: [errorlint, misspell, unconvert]
  exclusions:
    paths: [node_modules]
formatters:
  enable: [gofmt]
