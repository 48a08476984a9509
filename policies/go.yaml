# Edit, build and test a Go module, offline. Download its dependencies first: go mod download.
version: 1
profile: write
confinement: required
hidden: [.env]
limits:
  time: 10m
host:
  - program: go
    reason: builds and tests this module, without the network
    subcommands: [build, test, vet, run, fmt, list, doc, version, mod tidy, mod why, mod graph]
    flags: [-v, -race, -short, -json, -cover, -failfast, -benchmem, -all, -m, -deps,
            -run PATTERN, -skip PATTERN, -bench PATTERN, -benchtime TIME, -count N, -timeout TIME,
            -tags LIST, -coverprofile FILE, -o FILE, -f FORMAT]
    env:
      GOCACHE: ~/.cache/nacre-go-build # apart from your own, which a script could otherwise poison
      GOMODCACHE: ~/go/pkg/mod
      GOPROXY: "off"
      GOTOOLCHAIN: local
    read: [~/go/pkg/mod]
    write: [~/.cache/nacre-go-build]
    match: [go test -run TestParse -count=1 ./..., go mod tidy]
    no_match: [go test -exec sh ./..., go env -w GOFLAGS=-x, go install example.com/tool@latest]
  - program: gofmt
    flags: [-l, -w, -d, -s]
