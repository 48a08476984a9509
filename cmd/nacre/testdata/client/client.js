// Drives "nacre mcp" with the official TypeScript SDK. The arguments are the server's command line.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, ...args] = process.argv.slice(2);
const patient = { timeout: 300_000 }; // the first call may compile the modules

async function connect(flags, capabilities = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities });
  await client.connect(new StdioClientTransport({ command, args: [...args, ...flags], env: process.env }));
  return client;
}

let client = await connect([]);
const bash = (input, options) => client.callTool({ name: "bash", arguments: input }, undefined, { ...patient, ...options });

const { tools } = await client.listTools();
assert.deepEqual(tools.map((t) => t.name), ["bash", "job"]);
assert.deepEqual(tools[0].inputSchema.required, ["command"]);
assert.equal(tools[0].annotations.readOnlyHint, true);
assert.equal(tools[0].annotations.openWorldHint, false);

const sorted = await bash({ command: "printf 'b\\na\\n' | sort" });
assert.equal(sorted.content[0].text, "a\nb\n[exit code 0]");
assert.deepEqual(sorted.structuredContent, { output: "a\nb\n", exit_code: 0 });
assert.equal((await bash({ command: "nope" })).isError, true);

const { artifact } = (await bash({ command: "seq 100000" })).structuredContent;
assert.equal((await client.readResource({ uri: artifact })).contents[0].text.split("\n")[49999], "50000");
await assert.rejects(client.readResource({ uri: "artifact://9" }), /no artifact/);

// The next call waits for the shell, so it is answered only if the cancellation ended this one.
const abort = new AbortController();
let progress = "";
const onprogress = ({ message }) => (progress += message ?? "") && abort.abort();
await assert.rejects(bash({ command: "echo begun; sleep 3000", timeout: 3000 }, { onprogress, signal: abort.signal }));
assert.equal(progress, "begun\n");
assert.equal((await bash({ command: "echo next" })).structuredContent.output, "next\n");
await client.close();

client = await connect(["--policy", "approval.yaml"], { elicitation: {} });
client.setRequestHandler(ElicitRequestSchema, ({ params }) => ({ action: params.message.includes("yes") ? "accept" : "decline" }));
const echo = async (word, turnId) =>
  (await client.callTool({ name: "shell_exec", arguments: { command: "echo", args: [word] }, _meta: { turnId } }, undefined, patient)).structuredContent;
assert.equal((await echo("yes", "1")).stdout, "yes\n");
assert.match((await echo("yes", "1")).error, /limit of 1 calls/);
assert.match((await echo("no", "2")).error, /not approved/);
await client.close();
