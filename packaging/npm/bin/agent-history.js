#!/usr/bin/env node
// Runs the program for this platform, and ends as it does.
const { spawn } = require("node:child_process")
const path = require("node:path")

const windows = process.platform === "win32"
const platform = windows ? "windows_amd64" : `${process.platform}_${process.arch.replace("x64", "amd64")}`
const program = path.join(__dirname, "..", "libexec", platform, windows ? "agent-history.exe" : "agent-history")

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" })
child.on("error", (error) => {
  console.error(`agent-history: cannot start the program for ${platform}: ${error.message}`)
  process.exit(1)
})

// A terminal sends Ctrl-C to the program itself, which would take a second one as
// an order to end at once. A client that stops its server signals only us.
const signals = ["SIGINT", "SIGTERM", "SIGHUP"]
for (const signal of signals) {
  process.on(signal, () => (signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal))
}
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code)
  process.removeAllListeners(signal)
  process.kill(process.pid, signal)
})
