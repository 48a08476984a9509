# Anything that you could run yourself, with the network and your login environment.
# Programs are still kept, where the machine can confine them, to the workspace and these caches.
version: 1
profile: write
git_config_writes: true
env:
  mode: login
host:
  - program: "*"
    vars: ["*"]
    network: true
    detach: true
    read: &settings [~/.gitconfig, ~/.config/git, ~/.config/go, ~/.rustup, ~/.nvm, ~/.pyenv, ~/.local/bin, ~/.local/lib]
    write: &caches [~/.cache, ~/go, ~/.npm, ~/.cargo/registry, ~/.cargo/git, ~/.m2/repository, ~/.gradle/caches]
  # Without a rule of its own, git would be the builtin, which only reads.
  - program: git
    vars: ["*"]
    network: true
    read: *settings
    write: *caches
