// The core's outputs as DSH's actions.

import { print, reportFault } from './console.js'
import * as history from './history.js'
import * as host from './host.js'
import { refine } from './refine.js'

/** @import { Agent, Context } from './dsh.js' */
/** @import { Machine } from './machine.js' */
/** @import { Decision, Input, Output } from './protocol.js' */
/** @typedef {{ ctx: Context, agent: Agent, machine: Machine, signal: AbortSignal }} Scene */

/**
 * The text of each row that we are having DSH log, by the input of its command.
 * @type {Map<string, string>}
 */
export const rows = new Map()

/**
 * Gives the core an input, and does what it asks, at once up to the first output that takes time.
 * @param {Scene} scene
 * @param {Input} input
 * @param {Decision} decision Takes the outputs that only the calling hook can act on.
 */
export async function drive(scene, input, decision = {}) {
  const outputs = scene.machine.handle(input)
  scene.machine.stream?.apply(outputs)
  await perform(scene, outputs, decision)
  return decision
}

/**
 * Does those of `outputs` that are not about a stream.
 * @param {Scene} scene
 * @param {readonly Output[]} outputs
 * @param {Decision} decision
 */
export async function perform(scene, outputs, decision = {}) {
  for (const output of outputs) {
    // An action that fails must not cost the resume that follows it.
    try {
      const pending = act(scene, output, decision)
      const answer = pending && (await pending)
      if (answer) await drive(scene, answer, decision)
    } catch (error) {
      reportFault(error)
    }
  }
}

/**
 * @param {Scene} scene
 * @param {Output} output
 * @param {Decision} decision
 * @returns {Input | Promise<Input | void> | void} The answer, if the output asks for one.
 */
function act({ ctx, agent, signal }, output, decision) {
  switch (output.type) {
    case 'say':
      return void (decision.notice = output)
    case 'retry':
      return void (decision.retry = true)
    case 'answer':
      return void (decision.answer = output.text)
    case 'temperature':
      return void (decision.temperature = output)
    case 'model': {
      const { type: _, ...route } = output
      return void (decision.model = route)
    }
    case 'fail':
      decision.failure = output.message
      return haltGoal(ctx, agent, output.message)
    case 'print':
      return print(output.line)
    case 'tell':
      return tell(ctx, agent, output.input, output.text)
    case 'wake':
      // Other listeners must hear that the agent is idle before it runs again.
      return Promise.resolve().then(() => host.startQueued(agent))
    case 'retract':
      return history.retract(agent, output.text, output.notice)
    case 'replace':
      return history.replace(agent, output.seqs, output.notice)
    case 'readHistory': {
      const size = ctx.get('tokenMeter')?.measure(agent.session)
      const tokens = Math.round(Math.max(size?.totalTokens ?? 0, size?.surfaceTokens ?? 0))
      return { history: { nodes: history.nodesOf(agent, output.after), tokens, asked: output.asked } }
    }
    case 'compact':
      return compact(ctx, agent, output, signal)
    case 'lookUp':
      return host.offerOf(ctx, output.route).then(offer => ({ lookedUp: { current: output.current, offer } }))
    case 'refine':
      return refine(ctx, agent, output, signal).then(answer => (answer ? { refined: { answer } } : undefined))
  }
}

/**
 * A command's row is the only thing in DSH that the chat shows and the model never sees.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {string} input
 * @param {string} text
 */
async function tell(ctx, agent, input, text) {
  rows.set(input, text)
  try {
    await ctx.get('commands')?.execute(agent, `/${host.NAME} ${input}`, [], new AbortController().signal)
  } finally {
    rows.delete(input)
  }
}

/**
 * A failed turn only disarms a goal. Blocking it shows the user why.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {string} message
 */
function haltGoal(ctx, agent, message) {
  const goals = host.serviceOf(ctx, agent, 'goals')
  const goal = goals?.get(agent)
  if (goal?.phase === 'active' && goal.activation === 'armed')
    goals?.block(agent, { id: goal.id, revision: goal.revision }, { code: host.NAME, message })
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {{ first: number, last: number }} range
 * @param {AbortSignal} signal
 * @returns {Promise<Input>}
 */
async function compact(ctx, agent, { first, last }, signal) {
  const compaction = host.serviceOf(ctx, agent, 'compaction')
  const result = await compaction?.compactRegion(first, last, agent, signal).catch(() => undefined)
  return { compacted: { succeeded: Boolean(result) } }
}
