# Read a repository and nothing more. No host process starts.
version: 1
profile: read-only
hidden: [.env, ".env.*", "*.pem", "*.key", id_rsa, id_ed25519]
limits:
  time: 30s
