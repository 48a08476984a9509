type: bash
config:
  allowedCommands: [echo]
  maxToolCallsPerTurn: 1
  perTrustLevel:
    creator:
      requiresHumanApproval: [shell_exec]
