# Version 1 of the tenants file, with every key. The tokens are "acme-1", "acme-2" and "docs-1".
version: 1
defaults:
  policy:
    limits: {time: 5m, memory: 256MiB}
  quotas:
    shells: 100
    stored_bytes: 1GiB
tenants:
  acme:
    tokens:
      - sha256:7974d1de1641df0234e124a5d0f4acfacfc40c99ea69f0295f943074816d1091  # the staging platform
      - sha256:89683d3644595c8bdbd401e8dc978888cda6f2a5b35edb9ce2dbce87d3f6d239
    quotas:
      shells: 5000
      concurrent_runs: 32
      requests_per_second: 200

  # Reads the manuals, and nothing else.
  docs:
    tokens:
      - sha256:8f648114bd28fd2d832c89251d83d66b0cff50c5db7981de98a32fa2f24dd897
    policy:
      profile: read-only
      hidden: [.env]
    mounts:
      - path: /workspace
        host_dir: /usr
        read_only: true
