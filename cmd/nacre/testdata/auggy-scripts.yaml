type: bash
config:
  allowedCommands: [pwd]
  scripts:
    - {name: where, description: Print the directory, command: pwd}
