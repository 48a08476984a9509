// node worker.mjs PEER ROOT DIR serves one of the peers from npm to the benchmark: see ../worker.go.
// Each has the fastest set-up that we found over a real directory, and every limit that can be raised is.
import { createInterface } from "node:readline";

const [peer, root, cwd] = process.argv.slice(2);
const env = { LC_ALL: "C.UTF-8", TZ: "UTC" };
const most = 2 ** 31 - 1; // just-bash takes Infinity too, but then head and ls fail

const peers = {
  async "just-bash"() {
    const { Bash, OverlayFs } = await import("just-bash");
    const limits = `CommandCount LoopIterations AwkIterations SedIterations WorkUnits TraversalEntries TraversalWork
      LiveBytes InputBytes GlobOperations StringLength ArrayElements BraceExpansionResults OutputSize`.split(/\s+/);
    const bash = new Bash({
      cwd,
      env,
      // Its checks for links, and its second layer of defence, both cost time.
      fs: new OverlayFs({ root, mountPoint: root, readOnly: true, allowSymlinks: true, maxFileReadSize: 2 ** 30 }),
      defenseInDepth: false,
      executionLimits: Object.fromEntries(limits.map((name) => ["max" + name, most])),
    });
    return (script) => bash.exec(script);
  },
  async bashkit() {
    const { Bash } = await import("@everruns/bashkit");
    const bash = new Bash({
      cwd,
      env,
      mounts: [{ path: root, root }],
      allowedMountPaths: [root],
      profile: "Interactive",
      maxCommands: most,
      maxLoopIterations: most,
      maxTotalLoopIterations: most,
      maxInputBytes: most,
      maxMemory: most,
    });
    return (script) => bash.executeSync(script);
  },
};

const run = await peers[peer]();
console.log("{}");
for await (const line of createInterface({ input: process.stdin })) {
  const script = JSON.parse(line);
  const start = process.hrtime.bigint();
  let result;
  try {
    result = await run(script);
  } catch {
    result = { stdout: "", exitCode: -1 };
  }
  const took = Number(process.hrtime.bigint() - start);
  console.log(JSON.stringify({ stdout: result.stdout, status: result.exitCode, took }));
}
