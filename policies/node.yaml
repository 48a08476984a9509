# Edit a Node project and run its scripts, offline. Install its dependencies first: npm ci.
version: 1
profile: write
confinement: required
hidden: [.env, ".env.*", .npmrc]
limits:
  time: 10m
host:
  - program: node
    reason: runs this project's code, without the network
  - program: npm
    reason: runs this project's scripts; installing needs the network, so ask the user
    subcommands: [test, run, ls]
    env: {npm_config_update_notifier: "false"}
    match: [npm test, npm run build]
    no_match: [npm install left-pad, npm publish]
