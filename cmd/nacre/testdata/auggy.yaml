type: bash
config:
  risk: restricted
  allowedCommands:
    - echo
    - ls
    - cat
    - pwd
    - date
