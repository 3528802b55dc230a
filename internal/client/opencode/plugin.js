// relaybay's plugin for OpenCode. `relaybay install` writes this file, and replaces any change to it.
// It shows each event to relaybay-hook and does as that says: OpenCode refuses a call when its handler throws.
import { execFile, spawnSync } from "node:child_process"
import { existsSync } from "node:fs"

const settings = SETTINGS
const [program, ...args] = settings.argv

// OpenCode would wait for ever, so the time limit is kept here.
const limits = { timeout: settings.timeout * 1000, killSignal: "SIGKILL" }

const run = (event) =>
  new Promise((resolve, reject) => {
    const child = execFile(program, args, limits, (error, output) => (error ? reject(error) : resolve(output)))
    child.stdin.on("error", () => {}) // the callback tells why it has gone
    child.stdin.end(JSON.stringify(event))
  }).then((output) => (output.trim() ? JSON.parse(output) : {}))

export const Relaybay = async ({ directory, client }) => {
  // A project's plugin reaches teammates who may not have relaybay.
  if (!settings.failsClosed && !existsSync(program)) return {}

  const subagents = new Map()
  const briefings = new Map()

  const describe = (name, id, more) => {
    let top = id
    while (subagents.has(top)) top = subagents.get(top).parentID
    const subagent = top === id ? {} : { agent_id: id, agent_type: subagents.get(id).agent }
    return { hook_event_name: name, session_id: top, cwd: directory, ...subagent, ...more }
  }
  const attempt = async (work) => {
    try {
      return await work()
    } catch {
      return {}
    }
  }
  const show = (message) => message && attempt(() => client.tui.showToast({ body: { message, variant: "warning" } }))
  // Only the event before a call may fail it.
  const tell = async (name, id, more) => {
    const reply = await attempt(() => run(describe(name, id, more)))
    show(reply.message)
    return reply
  }
  const start = (id) => {
    if (!briefings.has(id)) briefings.set(id, tell("session.created", id))
    return briefings.get(id)
  }
  const end = () => {
    for (const id of briefings.keys()) {
      if (!subagents.has(id)) spawnSync(program, args, { ...limits, input: JSON.stringify(describe("session.ended", id)) })
    }
    briefings.clear()
    process.off("exit", end)
  }
  process.on("exit", end)

  return {
    "tool.execute.before": async ({ tool, sessionID, callID }, output) => {
      const call = { tool_name: tool, tool_use_id: callID, tool_input: output.args }
      const reply = await run(describe("tool.execute.before", sessionID, call)).catch((error) => {
        const cause = error.killed ? `took more than ${settings.timeout} seconds` : `failed (${error.code ?? error.name})`
        throw new Error(`relaybay cannot judge this call, so it did not run: ${program} ${cause}. Ask the person to run \`relaybay doctor\`.`)
      })
      show(reply.message)
      if (reply.stop) attempt(() => client.session.abort({ path: { id: sessionID } }))
      if (reply.deny) throw new Error(reply.deny)
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      const call = { tool_name: tool, tool_use_id: callID, tool_input: args }
      const failed = Boolean(result?.metadata?.exit || result?.isError)
      const { context } = await tell("tool.execute.after", sessionID, { ...call, failed, output: result?.output })
      if (!context || !result) return
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: context })
      else result.output = `${result.output ?? ""}\n\n${context}`
    },

    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const { context } = sessionID ? await start(sessionID) : {}
      // Some models take only one system message.
      if (context) system.push([system.pop(), context].filter(Boolean).join("\n\n"))
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info?.parentID) subagents.set(properties.info.id, properties.info)
      if (type !== "session.idle") return
      const id = properties.sessionID
      // `opencode run` exits when its session is idle, and a subagent's parent has gone on.
      const { followUp } = await tell(type, id, { final: subagents.has(id) || process.argv.includes("run") })
      if (followUp) attempt(() => client.session.promptAsync({ path: { id }, body: { parts: [{ type: "text", text: followUp }] } }))
    },

    dispose: async () => end(),
  }
}
