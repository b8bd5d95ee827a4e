// Connects this agent to agent-history. Written by `agent-history setup`, which
// also updates and removes it.
//
// Only ids, paths, and the fields named below leave the agent: some of its hooks
// are handed the provider's API key.
import { execFile } from "node:child_process"

const { binary, source, optional } = SETTINGS

// The binary keeps to deadlines of its own. This is for when it cannot.
const timeout = 10_000

// Resolves to {context, block, summary}, any of which may be missing. It never rejects.
const run = (name, payload) =>
  new Promise((resolve) => {
    const args = ["hook", name, "--source", source]
    const child = execFile(binary, args, { timeout, windowsHide: true }, (_, stdout) => resolve(stdout))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify(payload))
  })
    .then(JSON.parse)
    .catch(() => ({}))

