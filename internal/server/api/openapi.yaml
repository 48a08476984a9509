openapi: 3.1.0
info:
  title: nacred
  version: "1"
  description: >-
    Sandboxed shells that outlive a restart. Any node answers for any shell. What belongs to another
    tenant does not exist. An unknown field or parameter in a request is refused; a later release may
    add fields, events and error codes to answers.
servers:
  - url: /
security:
  - token: []

paths:
  /v1/shells:
    post:
      operationId: createShell
      summary: Make a shell
      description: >-
        Its policy and mounts are its tenant's, so the body is empty, or {}.
      responses:
        "201":
          description: The new shell.
          headers: {Location: {schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Shell"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "408": {$ref: "#/components/responses/SlowClient"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}
    get:
      operationId: listShells
      summary: List the tenant's shells, oldest first
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: after, in: query, schema: {type: string}, description: The last page's "next".}
      responses:
        "200":
          description: One page.
          content: {application/json: {schema: {$ref: "#/components/schemas/ShellPage"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}:
    parameters:
      - $ref: "#/components/parameters/Shell"
    get:
      operationId: getShell
      summary: Describe a shell, without counting as a use
      responses:
        "200":
          description: The shell.
          content: {application/json: {schema: {$ref: "#/components/schemas/Shell"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: deleteShell
      summary: Stop a shell's run and jobs, and remove it and its data
      responses:
        "204": {description: It is gone.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}/fork:
    parameters:
      - $ref: "#/components/parameters/Shell"
    post:
      operationId: forkShell
      summary: Make a shell with a copy of the variables and files of another
      responses:
        "201":
          description: The new shell.
          headers: {Location: {schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Shell"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/SlowClient"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}/run:
    parameters:
      - $ref: "#/components/parameters/Shell"
    post:
      operationId: run
      summary: Run a script
      description: >-
        A shell runs one script at a time, and the others wait. Hanging up cancels the run.
        With "Accept: text/event-stream" the output comes whole, as stdout and stderr events, and the
        last event is either result, with empty streams, or error. x-events gives the data of each.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
      responses:
        "200":
          description: The script ran, whatever its exit code, and its changes are saved.
          headers: {Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/Result"}}
            text/event-stream:
              x-events:
                stdout: {$ref: "#/components/schemas/Chunk"}
                stderr: {$ref: "#/components/schemas/Chunk"}
                result: {$ref: "#/components/schemas/Result"}
                error: {$ref: "#/components/schemas/Failure"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/SlowClient"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/AnswerGone"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/KeyReused"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}/files/{path}:
    parameters:
      - $ref: "#/components/parameters/Shell"
      - $ref: "#/components/parameters/Path"
    get:
      operationId: readFile
      summary: Read a file, even during a run
      responses:
        "200":
          description: Its bytes.
          content: {application/octet-stream: {}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}
    put:
      operationId: writeFile
      summary: Replace a file in one step, and make its directories
      requestBody:
        content: {application/octet-stream: {}}
      responses:
        "204": {description: It is saved.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/SlowClient"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}/tar/{path}:
    parameters:
      - $ref: "#/components/parameters/Shell"
      - $ref: "#/components/parameters/Path"
    get:
      operationId: exportTar
      summary: Pack what a directory holds
      responses:
        "200":
          description: The archive.
          content: {application/x-tar: {}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}
    put:
      operationId: importTar
      summary: Unpack a tar, plain or gzipped, into a directory
      description: >-
        Files of other names stay. After an error nothing has changed.
      requestBody:
        content: {application/x-tar: {}}
      responses:
        "204": {description: It is saved.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/SlowClient"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}/patch:
    parameters:
      - $ref: "#/components/parameters/Shell"
    get:
      operationId: getPatch
      summary: Give the changes to the mounts, for git apply
      description: >-
        A workspace in memory starts empty, so each of its files is new, even one that was imported.
        It counts as a concurrent run.
      responses:
        "200":
          description: The patch.
          content: {text/x-diff: {}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}/jobs:
    parameters:
      - $ref: "#/components/parameters/Shell"
    post:
      operationId: startJob
      summary: Start a script in the background
      description: >-
        A job shares the shell's files and has a copy of its variables. It counts as a concurrent run.
        It is kept for five minutes after its end, and is lost when the shell leaves its node.
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/NewJob"}}}
      responses:
        "201":
          description: The job has started.
          headers: {Idempotent-Replayed: {$ref: "#/components/headers/Replayed"}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/SlowClient"}
        "409": {$ref: "#/components/responses/Conflict"}
        "410": {$ref: "#/components/responses/AnswerGone"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "422": {$ref: "#/components/responses/KeyReused"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}
    get:
      operationId: listJobs
      summary: List the jobs, oldest first and without their output
      responses:
        "200":
          description: The jobs.
          content: {application/json: {schema: {$ref: "#/components/schemas/JobList"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}/jobs/{job}:
    parameters:
      - $ref: "#/components/parameters/Shell"
      - {name: job, in: path, required: true, schema: {type: string}}
    get:
      operationId: getJob
      summary: Describe a job, with its output so far
      responses:
        "200":
          description: The job. If it has ended, its writes are saved.
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: cancelJob
      summary: Stop a job, and wait for its end
      responses:
        "200":
          description: The job.
          content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /v1/shells/{id}/artifacts/{artifact}:
    parameters:
      - $ref: "#/components/parameters/Shell"
      - {name: artifact, in: path, required: true, schema: {type: string}}
    get:
      operationId: getArtifact
      summary: Read the output that a job's or a tool's result had no room for
      responses:
        "200":
          description: Its bytes.
          content: {application/octet-stream: {}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Conflict"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /mcp:
    parameters:
      - {name: shell, in: query, schema: {type: string}, description: "Use this shell. Without it, each session makes its own."}
      - {name: Mcp-Session-Id, in: header, schema: {type: string}, description: "From the answer to initialize. Without shell, it is the id of the session's shell."}
    post:
      operationId: postMCP
      summary: Send a message of the Model Context Protocol, by streamable HTTP
      description: >-
        A fault in the protocol, such as a wrong Accept header, is answered in the protocol's way and not as a Failure.
      requestBody:
        content: {application/json: {}}
      responses:
        "200":
          description: The JSON-RPC answer. That of a tool call comes as events.
          headers: {Mcp-Session-Id: {schema: {type: string}}}
          content: {application/json: {}, text/event-stream: {}}
        "202": {description: The notification was taken.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "408": {$ref: "#/components/responses/SlowClient"}
        "409": {$ref: "#/components/responses/Conflict"}
        "413": {$ref: "#/components/responses/TooLarge"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}
    delete:
      operationId: deleteMCP
      summary: End a session, and delete the shell that it made
      responses:
        "204": {description: It has ended.}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "429": {$ref: "#/components/responses/OverQuota"}
        "503": {$ref: "#/components/responses/Unavailable"}
        default: {$ref: "#/components/responses/Failed"}

  /openapi.yaml:
    get:
      operationId: getOpenAPI
      summary: Give this file
      responses:
        "200":
          description: This file.
          content: {application/yaml: {}}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "429": {$ref: "#/components/responses/OverQuota"}
        default: {$ref: "#/components/responses/Failed"}

  /healthz:
    get:
      operationId: getHealth
      summary: Tell whether this node can serve
      security: []
      responses:
        "200":
          description: It can.
          content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
        "503": {$ref: "#/components/responses/Unavailable"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: From "nacred token".}

  parameters:
    Shell: {name: id, in: path, required: true, schema: {type: string}}
    Path:
      name: path
      in: path
      required: true
      schema: {type: string}
      description: A whole path in the sandbox, such as workspace/src/main.go, with no "." or "..". Its slashes may be escaped or not.
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      schema: {type: string}
      description: >-
        A later request to this shell with the same key and body gets the first one's answer, and runs
        nothing. A key is kept for a day, or until the shell has had 10,000 more.

  headers:
    RetryAfter: {required: true, schema: {type: integer}, description: Seconds to wait.}
    Replayed: {schema: {type: string}, description: '"true" if this is the answer to an earlier request.'}

  responses:
    BadRequest:
      description: "invalid_request: the message says what to change."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    Unauthorized:
      description: "unauthorized: the token is missing, unknown or revoked."
      headers: {WWW-Authenticate: {required: true, schema: {type: string}}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    Forbidden:
      description: "permission_denied: a script could not do this either, or the request to /mcp came from a web page."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    NotFound:
      description: "shell_not_found, file_not_found, job_not_found or artifact_not_found."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    SlowClient:
      description: "slow_client: the body stalled or trickled."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    Conflict:
      description: "conflict: the path is of the wrong kind, the profile has no patch, or the shell no longer fits its tenant's settings."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    AnswerGone:
      description: "answer_gone: the request with this key has run, but later answers have taken the room of its own."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    TooLarge:
      description: "too_large: the body is over its limit, which for JSON is 16 MiB. no_space: the shell's files would be over theirs."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    KeyReused:
      description: "key_reused: this key was used for another request."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    OverQuota:
      description: "too_many_requests, too_many_runs, too_many_shells or storage_full. Nothing was kept."
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    Unavailable:
      description: "overloaded: the node is short of memory. unavailable: it is draining, or lost NATS or another node, and the call may have taken effect."
      headers: {Retry-After: {$ref: "#/components/headers/RetryAfter"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    Failed:
      description: "internal_error, with status 500. Outside these operations, route_not_found (404) and method_not_allowed (405)."
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}

  schemas:
    Run:
      type: object
      required: [script]
      additionalProperties: false
      properties:
        script: {type: string}
        args: {type: array, items: {type: string}, description: $1 and on. They need no quoting.}
        env: {type: object, additionalProperties: {type: string}, description: For this run alone.}
        cwd: {type: string, description: For this run alone. It may be relative to the shell's directory.}
        stdin: {type: string}
        stdin_base64: {type: string, contentEncoding: base64, description: "In place of stdin, for any bytes."}
        timeout_ms: {type: integer, minimum: 0, description: "By default the policy's time, or else a minute. At most the policy's time, or else an hour."}
    NewJob:
      type: object
      required: [script]
      additionalProperties: false
      properties:
        script: {type: string}
        env: {type: object, additionalProperties: {type: string}}
        cwd: {type: string}
        timeout_ms: {type: integer, minimum: 0, description: "By default and at most the policy's time, or else an hour."}
    Result:
      type: object
      description: What "nacre --json" prints.
      required: [stdout, stderr, exit_code, truncated, duration_ms]
      properties:
        stdout: {type: string}
        stderr: {type: string}
        stdout_base64: {type: string, contentEncoding: base64, description: "The exact bytes, where they are not UTF-8."}
        stderr_base64: {type: string, contentEncoding: base64}
        exit_code: {type: integer}
        truncated: {type: boolean, description: "A stream was over the output limit, and lacks a part."}
        duration_ms: {type: number}
        stopped: {$ref: "#/components/schemas/Stopped"}
        notices:
          type: array
          description: What the script could not do, even if it hid its errors.
          items:
            type: object
            required: [kind, message]
            properties:
              kind: {type: string, enum: [refused, unsupported, not_found, limit]}
              message: {type: string}
        host_programs: {type: array, items: {type: string}, description: The host's files that were run.}
    Stopped:
      type: string
      description: Why nacre ended the script. Absent if it ended by itself.
      enum: [timeout, limit, refused, crash, cancelled]
    Chunk:
      type: object
      required: [text]
      properties:
        text: {type: string}
        text_base64: {type: string, contentEncoding: base64, description: "The exact bytes, where they are not UTF-8."}
    Shell:
      type: object
      required: [id, created_at, used_at, stored_bytes]
      properties:
        id: {type: string}
        created_at: {type: string, format: date-time}
        used_at: {type: string, format: date-time, description: It may lag by an eighth of the time after which a shell expires.}
        stored_bytes: {type: integer}
    ShellPage:
      type: object
      required: [shells]
      properties:
        shells: {type: array, items: {$ref: "#/components/schemas/Shell"}}
        next: {type: string, description: Absent on the last page.}
    Job:
      type: object
      required: [id, status, label, duration_ms]
      properties:
        id: {type: string}
        status: {type: string, enum: [running, completed, failed, cancelled]}
        label: {type: string, description: The start of its script.}
        duration_ms: {type: number}
        output: {type: string, description: "Both streams, as the bash tool shows them to a model. While it runs, their end."}
        exit_code: {type: integer}
        stopped: {$ref: "#/components/schemas/Stopped"}
        truncated: {type: boolean}
        artifact: {type: string, description: "The id of the whole output, if that was cut."}
    JobList:
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [ok]}
    Failure:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            message: {type: string, description: "The cause and a way forward, for a person. Its words may change."}
            code:
              type: string
              enum: [
                invalid_request, unauthorized, permission_denied, route_not_found, shell_not_found, file_not_found,
                job_not_found, artifact_not_found, method_not_allowed, slow_client, conflict, answer_gone, too_large,
                no_space, key_reused, too_many_requests, too_many_runs, too_many_shells, storage_full, internal_error,
                overloaded, unavailable,
              ]
