export default (pi) => {
  let continued = false // the stop hook has held this turn back

  const hook = (name, { cwd, sessionManager }, fields) =>
    run(name, { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile(), cwd, ...fields })

  // Such a message is stored, so it is still there when the session is resumed.
  const message = (content) => ({ customType: "agent-history", content, display: false })

  pi.on("before_agent_start", async (_, ctx) => {
    const { context } = await hook("session-start", ctx)
    if (context) return { message: message(context) }
  })

  pi.on("session_before_compact", async (_, ctx) => {
    await hook("pre-compact", ctx)
  })

  pi.on("session_compact", async (_, ctx) => {
    const { context } = await hook("session-start", ctx)
    if (context) pi.sendMessage(message(context))
  })

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    if (reason !== "reload") await hook("session-end", ctx)
  })

  pi.on("tool_call", async ({ toolName, input: { path, offset, limit } }, ctx) => {
    if (toolName !== "read" || !optional.includes("pre-tool-use")) return
    const { block } = await hook("pre-tool-use", ctx, { tool: "read", input: { path, offset, limit } })
    if (block) return { block: true, reason: block }
  })

  pi.on("tool_result", async ({ toolName, input: { command }, content, isError }, ctx) => {
    if (toolName !== "bash" || !optional.includes("post-tool-use")) return
    const output = content.map((part) => part.text ?? "").join("\n")
    const { context } = await hook("post-tool-use", ctx, { tool: "bash", input: { command }, output, failed: isError })
    if (context) return { content: [...content, { type: "text", text: context }] }
  })

  pi.on("agent_end", async ({ messages }, ctx) => {
    if (!optional.includes("stop") || messages.at(-1)?.stopReason !== "stop") return
    const { block } = await hook("stop", ctx, { continued })
    continued = Boolean(block)
    if (block) pi.sendMessage(message(block), { triggerTurn: true, deliverAs: "followUp" })
  })
}
