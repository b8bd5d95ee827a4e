// sessions keeps what both releases of OpenCode need to know between events.
const sessions = (cwd) => {
  const subagents = new Set()
  const active = new Set() // the sessions that were prompted in this run
  const continued = new Set() // those whose turn the stop hook has held back
  const checkpoints = new Map() // by session, from a compaction to the next prompt
  const hook = (name, id, fields) => run(name, { session_id: id, subagent: subagents.has(id), cwd, ...fields })

  // Each function resolves to the text to add, or the reason to refuse, if there is one.
  return {
    subagents,
    checkpoints,
    prompt: async (id) => {
      if (subagents.has(id)) return
      active.add(id)
      checkpoints.delete(id)
      return (await hook("session-start", id)).context
    },
    compact: async (id) => {
      const { context, summary } = await hook("pre-compact", id)
      if (context) checkpoints.set(id, context)
      return summary
    },
    read: async (id, { filePath, path, offset, limit } = {}) => {
      if (!optional.includes("pre-tool-use")) return
      return (await hook("pre-tool-use", id, { tool: "read", input: { filePath, path, offset, limit } })).block
    },
    ran: async (id, command, output, exit_code) => {
      if (!optional.includes("post-tool-use")) return
      return (await hook("post-tool-use", id, { tool: "bash", input: { command }, output, exit_code })).context
    },
    stop: async (id) => {
      if (!optional.includes("stop") || !active.has(id)) return
      const { block } = await hook("stop", id, { continued: continued.delete(id) })
      if (block) continued.add(id)
      return block
    },
    end: async () => {
      const ended = [...active]
      active.clear()
      await Promise.all(ended.map((id) => hook("session-end", id)))
    },
  }
}

// server is the plugin for OpenCode 1 and its forks.
const server = async ({ client, directory }) => {
  const s = sessions(directory)
  return {
    dispose: s.end,

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) s.subagents.add(properties.info.id)
      if (type === "server.instance.disposed") await s.end()
      const text = type === "session.idle" && (await s.stop(properties.sessionID))
      if (!text) return
      const parts = [{ type: "text", text, synthetic: true }]
      await client.session.prompt({ path: { id: properties.sessionID }, body: { parts } }).catch(() => {})
    },

    // A part of a message is stored, so it is still there when the session is resumed.
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const text = parts.length > 0 && (await s.prompt(sessionID))
      if (!text) return
      const id = `${parts.at(-1).id}h` // parts are ordered by id
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "experimental.session.compacting": async ({ sessionID }, { context }) => {
      const summary = await s.compact(sessionID)
      if (summary) context.push(summary)
    },

    // After a compaction in mid-turn, nothing else reaches the very next request.
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      if (s.checkpoints.has(sessionID)) system.push(s.checkpoints.get(sessionID))
    },

    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const reason = tool === "read" && (await s.read(sessionID, args))
      if (reason) throw new Error(reason)
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const text = tool === "bash" && (await s.ran(sessionID, args?.command, result.output, result.metadata?.exit))
      if (text) result.output += `\n\n${text}`
    },
  }
}

// setup is the plugin for OpenCode 2.
const setup = async ({ location, session, tool }) => {
  const s = sessions(location.directory)
  const tell = (sessionID, text, resume) => text && session.synthetic({ sessionID, text, resume }).catch(() => {})

  await session.hook("prompt", async ({ sessionID }) => {
    const { parentID } = await session.get({ sessionID }).catch(() => ({}))
    if (parentID) s.subagents.add(sessionID)
    await tell(sessionID, await s.prompt(sessionID), false)
  })

  await session.hook("compaction", async ({ sessionID, system }) => {
    const text = await s.compact(sessionID)
    if (text) system.push({ type: "text", text })
  })

  await session.hook("context", async ({ sessionID, system }) => {
    if (s.checkpoints.has(sessionID)) system.push({ type: "text", text: s.checkpoints.get(sessionID) })
  })

  await session.hook("experimental.idle", async ({ sessionID }) => {
    await tell(sessionID, await s.stop(sessionID), true)
  })

  await tool.hook("execute.before", async ({ tool, sessionID, input }) => {
    const reason = tool === "read" && (await s.read(sessionID, input))
    if (reason) throw new Error(reason)
  })

  await tool.hook("execute.after", async (call) => {
    if (call.tool !== "shell" || !Array.isArray(call.result?.content)) return
    const { content, metadata } = call.result
    const output = content.map((part) => part.text ?? "").join("\n")
    const text = await s.ran(call.sessionID, call.input?.command, output, metadata?.exit)
    if (text) call.result = { ...call.result, content: [...content, { type: "text", text }] }
  })

  return s.end
}

export default { id: "agent-history", server, setup }
