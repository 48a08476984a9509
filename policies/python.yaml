# Edit a Python project and run its code and tests, offline.
# To use a virtual environment, keep it outside the workspace and give its python3 as the path.
version: 1
profile: write
confinement: required
hidden: [.env]
limits:
  time: 10m
host:
  - program: python3
    reason: runs this project's code, without the network; for tests use python3 -m pytest
    vars: &variables [PYTHON*, PYTEST_*, COVERAGE_*, DJANGO_*, FLASK_*, TZ, LANG, LC_*, COLUMNS, CI, DEBUG, LOG_LEVEL]
    limits: {memory: 4GiB, file_bytes: 1GiB}
    match: [python3 -m pytest -x tests]
  - program: python
    vars: *variables
    limits: {memory: 4GiB, file_bytes: 1GiB}
