// DSH's agent loop in this process, on real Cordis, with a scripted adapter.

import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as guard from '../../js/index.js'
import { hostPackages } from '../../scripts/tools.js'

const { resolve } = createRequire(join(hostPackages(), 'package.json'))
export const dshPackage = name => import(pathToFileURL(resolve(`@deepseek-ai/${name}`)))

const { Context } = await dshPackage('cordis')
const { LlmAdapter, createUserMessage } = await dshPackage('dsh-llm')
const { defineContentToolFixture } = await dshPackage('dsh-tools')

let calls = 0

/**
 * A reply `{ reasoning?, text?, calls?, finish?, size? }` as chunks. With `late`, blocks close when
 * the reply ends, as on chat completions; else each before the next starts, as on Messages.
 */
export function chunksOf({ reasoning, text, calls: made = [], finish, size = 4, late = false }) {
  const blocks = [
    ...Object.entries({ reasoning, text }).flatMap(([type, text]) => (text ? [{ type, text }] : [])),
    ...made.map(([name, args = {}]) => ({
      type: 'tool-call',
      id: `call-${++calls}`,
      name,
      arguments: typeof args === 'string' ? args : JSON.stringify(args),
    })),
  ]
  const chunks = []
  const ends = []
  for (const [index, block] of blocks.entries()) {
    chunks.push({ type: 'block-start', index, blockType: block.type })
    for (let at = 0; at < block.arguments?.length; at += size) {
      const argumentsDelta = block.arguments.slice(at, at + size)
      chunks.push({
        type: 'tool-call-delta',
        index,
        id: block.id,
        ...(at === 0 && { name: block.name }),
        argumentsDelta,
      })
    }
    for (let at = 0; at < block.text?.length; at += size)
      chunks.push({
        type: block.type === 'text' ? 'text-delta' : 'reasoning-delta',
        index,
        text: block.text.slice(at, at + size),
      })
    ;(late ? ends : chunks).push({ type: 'block-end', index, block })
  }
  const reason = finish ?? { kind: made.length > 0 ? 'tool-calls' : 'stop' }
  return [
    ...chunks,
    ...ends,
    { type: 'usage', usage: { inputTokens: 1, outputTokens: 1 } },
    { type: 'finish', reason, replayState: { response: 'signed' } },
  ]
}

class Scripted extends LlmAdapter {
  requests = []

  constructor(script) {
    super()
    this.script = script
  }

  async resolveModel(provider, id) {
    if (id === 'unknown') throw new Error('no such model')
    const efforts = ['off', 'low', 'high', 'max'].map(id => ({ id, name: id }))
    return { provider, id, name: id, reasoning: { efforts, defaultEffort: 'high' } }
  }

  async *stream(options) {
    const request = { options, sent: 0, complete: false }
    const number = this.requests.push(request) - 1
    const reply =
      typeof this.script === 'function'
        ? this.script(options, number)
        : (this.script[number] ?? { text: 'The script has ended.' })
    for await (const chunk of reply.chunks ?? chunksOf(reply)) {
      request.sent += chunk.text?.length ?? 0
      request.complete = chunk.type === 'finish'
      yield chunk
    }
  }
}

/** Boots the loop. `script` is a list of replies, or a function of the request and its number. */
export async function boot(
  script,
  config,
  { plugin = guard, tool = () => 'ok', invariants = true, provider = 'scripted' } = {},
) {
  const ctx = new Context()
  for (const name of ['llm', 'session', 'system-prompt', 'tools', 'agent', 'commands'])
    await ctx.plugin((await dshPackage(`dsh-${name}`)).default, {})
  await ctx.plugin((await dshPackage('dsh-agent-loop')).default, { agents: [] })
  if (invariants) {
    // DSH's own check that a stream and a log are well formed.
    await ctx.plugin((await dshPackage('dsh-invariants')).default, {})
    await ctx.plugin(await dshPackage('dsh-llm/invariant'))
    await ctx.plugin(await dshPackage('dsh-session/invariant'))
  }
  const adapter = new Scripted(script)
  ctx.llm.registerAdapter([provider], adapter)
  for (const [name, parameters] of Object.entries({ probe: {}, read: { path: { type: 'string', required: true } } })) {
    const execute = async args => {
      const result = await tool(args)
      return [typeof result === 'string' ? { type: 'text', text: result } : result]
    }
    ctx.tools.register(defineContentToolFixture({ name, description: name, parameters, execute }))
  }
  const fiber = plugin && (await ctx.plugin(plugin, config))

  const create = async (meta, seed) => {
    const agentOptions = { provider, model: 'model' }
    return new Driver(
      ctx,
      await ctx.agents.create({ sessionId: `session-${crypto.randomUUID()}`, meta, seed, agentOptions }),
    )
  }
  return { ctx, fiber, requests: adapter.requests, create, user: await create() }
}

export const textOf = (message, type = 'text') =>
  message.content.flatMap(block => (block.type === type ? [block.text] : [])).join('')

export const userMessage = text => createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } })

/** One agent, as its user drives it and as its log shows it. */
class Driver {
  constructor(ctx, handle) {
    this.ctx = ctx
    this.handle = handle
    this.agent = handle.agent
  }

  async ask(text = '修一下超卖的问题。') {
    this.agent.followup(userMessage(text))
    await this.agent.whenIdle()
    return this
  }

  async command(line) {
    const { result } = await this.ctx.commands.execute(this.agent, line, [], new AbortController().signal)
    return result.text
  }

  events(type) {
    return this.agent.session.events.filter(event => event.type === type).map(event => event.data)
  }

  get replies() {
    return this.events('assistant/message').map(({ message }) => message)
  }

  get answer() {
    return textOf(this.replies.at(-1))
  }

  get ending() {
    return this.events('turn/end').at(-1).reason.kind
  }

  /** The rows in which the plugin told the user what it did. */
  get rows() {
    const ours = this.events('command/run').filter(({ args }) => args.startsWith(' report'))
    return this.events('command/done')
      .filter(done => ours.some(run => run.commandId === done.commandId))
      .map(({ text }) => text)
  }

  /** All that the model would be sent now, as JSON. */
  get history() {
    return JSON.stringify(this.agent.session.deriveMessages().map(({ role, content }) => ({ role, content })))
  }

  /** Our notices, each as `{ after, text }`: the number of the step before it, and its text. */
  get notices() {
    let step = 0
    return this.agent.session.events.flatMap(({ type, data, surfaceOp }) => {
      if (type === 'step/start') step = data.step
      return type === 'user/message' && surfaceOp === 'append' && data.source.plugin === 'cot-guard'
        ? [{ after: step - 1, text: textOf(data) }]
        : []
    })
  }
}

/** Collects what the plugin prints on standard error during a test. */
export function captureConsole(t) {
  const lines = []
  t.mock.method(console, 'error', (_format, line) => lines.push(line))
  return lines
}
