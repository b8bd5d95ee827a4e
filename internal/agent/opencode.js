// Connects OpenCode, or a fork of it, to agent-history. Written by
// `agent-history setup`, which also updates and removes it.
//
// Only ids, the folder, and the fields named below leave OpenCode: some of its
// hooks are handed the provider's API key.
import { execFile } from "node:child_process"

const { binary, source, optional } = SETTINGS

// The binary keeps to deadlines of its own. This is for when it cannot.
const timeout = 10_000

export const AgentHistory = async ({ client, directory }) => {
  const subagents = new Set()
  const active = new Set() // the sessions that were prompted in this run
  const continued = new Set() // those whose turn the stop hook has held back
  const checkpoints = new Map() // by session, from a compaction to the next prompt

  // Resolves to {context, block, summary}, any of which may be missing. It never rejects.
  const hook = (name, session, fields) =>
    new Promise((resolve) => {
      const args = ["hook", name, "--source", source]
      const child = execFile(binary, args, { timeout, windowsHide: true }, (_, stdout) => resolve(stdout))
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify({ session_id: session, subagent: subagents.has(session), cwd: directory, ...fields }))
    })
      .then(JSON.parse)
      .catch(() => ({}))

  const stop = async (session) => {
    const { block } = await hook("stop", session, { continued: continued.delete(session) })
    if (!block) return
    continued.add(session)
    const parts = [{ type: "text", text: block, synthetic: true }]
    await client.session.prompt({ path: { id: session }, body: { parts } }).catch(() => {})
  }

  const end = () => {
    const sessions = [...active]
    active.clear()
    return Promise.all(sessions.map((session) => hook("session-end", session)))
  }

  return {
    dispose: end,

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) subagents.add(properties.info.id)
      if (type === "server.instance.disposed") await end()
      if (type === "session.idle" && optional.includes("stop") && active.has(properties.sessionID)) {
        await stop(properties.sessionID)
      }
    },

    // A part of a message is stored, so it is still there when the session is resumed.
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (subagents.has(sessionID) || parts.length === 0) return
      active.add(sessionID)
      checkpoints.delete(sessionID)
      const { context } = await hook("session-start", sessionID)
      if (!context) return
      const id = `${parts.at(-1).id}h` // parts are ordered by id
      parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true })
    },

    "experimental.session.compacting": async ({ sessionID }, output) => {
      const { context, summary } = await hook("pre-compact", sessionID)
      if (summary) output.context.push(summary)
      if (context) checkpoints.set(sessionID, context)
    },

    // After a compaction in mid-turn, nothing else reaches the very next request.
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (checkpoints.has(sessionID)) system.push(checkpoints.get(sessionID))
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (tool !== "read" || !optional.includes("pre-tool-use")) return
      const input = { filePath: args.filePath, offset: args.offset, limit: args.limit }
      const { block } = await hook("pre-tool-use", sessionID, { tool, input })
      if (block) throw new Error(block)
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (tool !== "bash" || !optional.includes("post-tool-use")) return
      const input = { command: args?.command }
      const ending = { output: result.output, exit_code: result.metadata?.exit }
      const { context } = await hook("post-tool-use", sessionID, { tool, input, ...ending })
      if (context) result.output += `\n\n${context}`
    },
  }
}
