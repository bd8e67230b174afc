// DSH's shapes, and all that differs between its versions. Each is told by shape, not by number.

import { fileURLToPath } from 'node:url'

/** @import { Agent, Content, Context, LogEvent, Message, Route, Services } from './dsh.js' */
/** @import { Notice } from './protocol.js' */

export const NAME = 'cot-guard'
/** The code of the errors with which we end a request. */
export const FAILURE_CODE = 'COT_GUARD'
export const CONTEXT_FULL_CODE = 'CONTEXT_WINDOW_EXCEEDED'

export const nowMs = () => Math.round(performance.now())

/**
 * A notice as a message. Session format 4 rejects the older source, and the newer one keeps an
 * older session from ever being upgraded.
 * @param {Agent} agent
 * @param {Notice} notice
 * @returns {Message}
 */
export function noticeMessage(agent, { text, summary }) {
  const author = agent.session.header.version >= 4 ? { kind: `plugin:${NAME}` } : { kind: 'plugin', plugin: NAME }
  return {
    id: crypto.randomUUID(),
    role: 'user',
    content: [{ type: 'text', text }],
    source: { ...author, form: 'notice', summary },
  }
}

/**
 * The plugin or the part of DSH that wrote a message.
 * @param {Message} message
 */
export function sourceOf({ source }) {
  return source.plugin ?? source.kind.replace(/^plugin:/, '')
}

/** @param {Message} message */
export const isUsers = message => sourceOf(message) === 'user'

/** @param {Content[]} content */
export function textOf(content, type = 'text') {
  return content.flatMap(block => (block.type === type ? [block.text] : [])).join('\n')
}

/**
 * @param {Agent} agent
 * @returns {readonly LogEvent[]}
 */
export function eventsOf({ session }) {
  return session.snapshotEvents?.() ?? session.events ?? []
}

/**
 * @param {Agent} agent
 * @param {number[]} seqs
 */
export function replaceOp({ session }, seqs) {
  const [start, end] = [seqs[0], seqs.at(-1)]
  return session.header.version > 0 ? { op: 'replace', startSeq: start, endSeq: end } : { op: 'replace', start, end }
}

/**
 * On the web, an agent's preset may hold the service.
 * @template {keyof Services} Name
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {Name} name
 */
export function serviceOf(ctx, agent, name) {
  return ctx.get('agentPresets')?.serviceFor(agent, name) ?? ctx.get(name)
}

/**
 * @param {Context} ctx
 * @param {string} provider
 */
export function adapterOf(ctx, provider) {
  if (provider === 'deepseek-official' || provider === 'deepseek-account') return 'deepseek'
  const entry = ctx.llm.listConfigurableProviders().find(entry => entry.provider === provider)
  return entry?.settingsPath[0] === 'providers' ? 'piAi' : 'other'
}

/**
 * The efforts that a route's model offers, or nothing if DSH does not know the model.
 * @param {Context} ctx
 * @param {Route} route
 */
export async function offerOf(ctx, { provider, model }) {
  const info = await ctx.llm.resolveModelInfo(provider, model).catch(() => undefined)
  return info && { efforts: info.reasoning?.efforts.map(({ id }) => id) ?? [], default: info.reasoning?.defaultEffort }
}

/**
 * Whether one of the agent's jobs or subagents is alive.
 * @param {Context} ctx
 * @param {Agent} agent
 */
export function isBusy(ctx, agent) {
  const { id } = agent.session.header
  // Up to 0.1.5 the caller is the agent, and later its id.
  const jobs = [agent, id].flatMap(caller => serviceOf(ctx, agent, 'jobs')?.list(caller) ?? [])
  const isChild = (/** @type {Agent} */ { session: { header } }) =>
    header.origin === 'subagent' && header.parentSession === id
  return (
    jobs.some(job => (job.ownerSession ?? job.owner) === id && job.status === 'running') ||
    ctx.agents.list().some(other => isChild(other) && other.status === 'running')
  )
}

/**
 * Starts the agent's driver, which takes what is queued. DSH does that only for a message, so it gets
 * one of ours, which `agent/pre-step` drops.
 * @param {Agent} agent
 */
function wake(agent) {
  agent.steer(noticeMessage(agent, { text: `[${NAME}]`, summary: NAME }))
}

/**
 * After a turn that failed or was empty, DSH leaves queued prompts waiting.
 * @param {Agent} agent
 */
export function startQueued(agent) {
  const { nextTurn, nextStep } = agent.inbox
  if (agent.status === 'idle' && (nextTurn.length > 0 || nextStep.some(isUsers))) wake(agent)
}

/**
 * The web shows no row in a chat that has had no turn, so it gets an empty one. No model is asked.
 * @param {Agent} agent
 */
export async function openChat(agent) {
  if (agent.inbox.hasPending || eventsOf(agent).some(({ type }) => type === 'turn/start')) return
  wake(agent)
  await agent.whenIdle()
  startQueued(agent)
}

/**
 * Ends a turn that only a message of ours has opened, before other plugins can add theirs to it.
 * @param {Context} ctx
 */
export function dropEmptyTurns(ctx) {
  ctx.on(
    'agent/pre-step',
    async ({ step, messages }, next) => {
      const isOurs = step === 1 && messages.length > 0 && messages.every(message => sourceOf(message) === NAME)
      return isOurs ? { kind: 'enter', messages: [] } : next()
    },
    { prepend: true },
  )
}

/**
 * The names of the plugins that are loaded.
 * @param {Context} ctx
 */
export function loadedPlugins(ctx) {
  return [...(ctx.get('loader')?.entries() ?? [])].flatMap(({ disabled, options }) =>
    disabled ? [] : [String(options.name)],
  )
}

/** @param {Context} ctx */
export function profileFolder({ baseUrl }) {
  return baseUrl?.startsWith('file:') ? fileURLToPath(baseUrl) : undefined
}
