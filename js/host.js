// DSH's shapes, and all that differs between its versions. Each is told by shape, not by number.

/** @import { Agent, Chunk, Content, Context, Message, Route } from './dsh.js' */
/** @import { Block, Notice, Session } from './binding.js' */

const NAME = 'cot-guard'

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

/** @param {Message} message */
export function isRepeatReminder({ source }) {
  return (source.plugin ?? source.kind).endsWith('repeat-tool-reminder')
}

/** @param {Content[]} content */
export function textOf(content) {
  return content.flatMap(block => (block.type === 'text' ? [block.text] : [])).join('\n')
}

/**
 * A whole block as chunks.
 * @param {number} index
 * @param {Block} block
 * @returns {Chunk[]}
 */
export function blockChunks(index, block) {
  return [
    { type: 'block-start', index, blockType: block.type },
    { type: `${block.type}-delta`, index, text: block.text },
    { type: 'block-end', index, block },
  ]
}

/**
 * A normal finish. It has no `replayState`, whose signatures would be those of the uncut text.
 * @returns {Chunk}
 */
export function stopChunk() {
  return { type: 'finish', reason: { kind: 'stop' } }
}

/**
 * The efforts that a route's model offers. A model that cannot be looked up offers none.
 * @param {Context} ctx
 * @param {Route} route
 */
export async function offeredEfforts(ctx, { provider, model }) {
  const info = await ctx.llm.resolveModelInfo(provider, model).catch(() => undefined)
  return { efforts: info?.reasoning?.efforts.map(({ id }) => id) ?? [], defaultEffort: info?.reasoning?.defaultEffort }
}

/**
 * The route that the core wants instead of `current`, if any.
 * @param {Session} session
 * @param {Route} current
 * @param {Awaited<ReturnType<typeof offeredEfforts>>} [offer] Restoring the user's effort needs none.
 */
function reroute(session, current, offer) {
  const { reasoningEffort: _, ...rest } = current
  const route = session.route(current, offer?.efforts ?? [], offer?.defaultEffort)
  return route && { ...rest, ...route }
}

/**
 * Sets the effort in `agent/request`, on hosts that allow it there.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {Session} session
 * @param {Route} route
 */
export async function requestEffort(ctx, agent, session, route) {
  if (agent.model?.select || !session.mindsEffort()) return undefined
  return reroute(session, route, await offeredEfforts(ctx, route))
}

/**
 * Sets the effort ahead of the next step, on hosts that have `agent.model`.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {Session} session
 */
export async function selectEffort(ctx, agent, session) {
  if (!agent.model?.select || !session.mindsEffort()) return
  await select(agent, session, await offeredEfforts(ctx, agent.model.current()))
}

/**
 * Gives the user's effort back at once: `agent.model` would keep ours for the next turn.
 * @param {Agent} agent
 * @param {Session} session
 */
export async function restoreEffort(agent, session) {
  if (session.mindsEffort()) await select(agent, session)
}

/**
 * @param {Agent} agent
 * @param {Session} session
 * @param {Parameters<typeof reroute>[2]} [offer]
 */
function select({ model }, session, offer) {
  const route = model?.select && reroute(session, model.current(), offer)
  return route && model.select(route)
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
