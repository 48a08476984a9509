#!/bin/sh
# The harness sets SKILL_ARGS and SKILL_WORKSPACE. Add --profile write or --policy FILE to allow more than reading.
exec nacre tool --dialect skill "$@"
