version: 1
profile: overlay
limits:
  time: 1m30s
  memory: 1.5 GiB
  file_bytes: 1MB
  file_entries: 1_000
  processes: 8
  descriptors: 64
  script: 4096
  output: 64K
  discard: 1MiB
allow: [ls, git log]
deny: rm
single_command: true
accident_guard: false
hidden: ["*.pem"]
git_config_writes: true
confinement: off
env:
  mode: login
  pass: [LC_*]
host:
  - make
  - program: go
    path: /opt/go/bin/go
    reason: tests
    subcommands: [test]
    flags: []
    max_operands: 1
    match: [go test .]
    no_match: [go test -x]
    vars: [GOOS]
    env:
      CGO_ENABLED: 0
    network: true
    read: [~/go]
    write: [/var/cache/go]
    limits: {cpu: 1m, memory: 1GiB, file_bytes: 1MiB, descriptors: 256}
    ask: true
    detach: true
