// DSH's hooks as the core's inputs, and its decisions as their results.

import { reportFault } from './console.js'
import { drive, perform } from './effects.js'
import * as host from './host.js'
import { machineOf } from './machine.js'
import { GuardedStream, endsStream } from './stream.js'

/** @import { Agent, Context, Message, Route } from './dsh.js' */
/** @import { Plugin } from './binding.js' */
/** @import { Scene } from './effects.js' */
/** @import { Place } from './protocol.js' */

const NEVER = new AbortController().signal
/** Ahead of the listeners that would overwrite our route, retry our stop, or add a step to it. */
const FIRST = { prepend: true }

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 * @param {() => void} warn Prints the warnings that are new.
 */
export function listen(ctx, plugin, warn) {
  // Each look-up of a service goes through Cordis's proxies.
  const services = { agents: ctx.agents }
  /** @type {Map<string, ReturnType<typeof host.adapterOf>>} */
  const adapters = new Map()
  ctx.on('llm/adapters-updated', () => adapters.clear())

  /**
   * Runs `act`, at once up to its first `await`. A throw in a hook would fail the turn or replace a
   * tool's result, so a fault is reported and counts as no decision.
   * @template T
   * @param {{ agent: Agent, signal?: AbortSignal }} event
   * @param {(scene: Scene) => T} act
   * @returns {Promise<Awaited<T> | undefined>}
   */
  async function safely({ agent, signal = NEVER }, act) {
    let machine
    try {
      machine = machineOf(services, plugin, agent)
      return await act({ ctx, agent, machine, signal })
    } catch (error) {
      reportFault(error)
      if (machine) machine.broken = true
      return undefined
    }
  }

  ctx.on('llm/stream', (options, next) => {
    const { provider, purpose, sessionId } = options
    let agent, machine
    /** @type {readonly import('./protocol.js').Output[] | undefined} */
    let outputs
    try {
      const summary = purpose === 'compaction'
      agent = sessionId && (summary || !purpose) ? services.agents.get(sessionId) : undefined
      machine = agent && machineOf(services, plugin, agent)
      const adapter = adapters.get(provider) ?? host.adapterOf(ctx, provider)
      adapters.set(provider, adapter)
      outputs = machine?.broken ? [] : machine?.handle({ request: { summary, adapter } })
    } catch (error) {
      reportFault(error)
    }
    if (!agent || !machine || !outputs?.length) return next()
    const scene = { ctx, agent, machine, signal: NEVER }
    const stream = new GuardedStream(
      machine,
      others => void perform(scene, others),
      outputs.some(endsStream) ? undefined : next()[Symbol.asyncIterator](),
    )
    stream.apply(outputs)
    return stream
  })

  ctx.on('agent/inbox/claimed', ({ agent, message, turn }) => {
    void safely({ agent }, ({ machine }) => {
      machine.handle({ turn: { number: turn } })
      const author = host.sourceOf(message)
      if (author !== host.NAME) machine.handle({ message: { author, text: host.textOf(message.content) } })
      warn()
    })
  })

  ctx.on('tools/post-execute', async ({ agent, parent, name, arguments: args }, { content, isError }, next) => {
    // The model sees neither a nested call nor its result.
    if (agent && !parent) {
      await safely({ agent }, scene => {
        const attachments = content.flatMap(block => block.attachment?.attachmentId ?? [])
        const result = { text: host.textOf(content), attachments, isError: Boolean(isError), nowMs: host.nowMs() }
        scene.machine.handle({ toolResult: { name, arguments: JSON.stringify(args) ?? '', ...result } })
        return selectModel(scene)
      })
    }
    return next()
  })

  ctx.on('agent/pre-step', async (event, next) => {
    const decision = await next()
    if (decision.kind !== 'enter') return decision
    const amended = await safely(event, async scene => {
      scene.machine.handle({ turn: { number: event.turn } })
      // A notice that outlived its turn, or that the user has spoken over, is no longer true.
      const isStale = event.step === 1 || decision.messages.some(host.isUsers)
      const messages = decision.messages.filter(message => !isStale || host.sourceOf(message) !== host.NAME)
      const { notice } = await boundary(scene, 'nextStep', messages)
      return { ...decision, messages: notice ? [...messages, notice] : messages }
    })
    return amended ?? decision
  })

  ctx.on(
    'agent/request',
    async (event, next) => {
      const route = await next()
      return (await safely(event, scene => reroute(scene, route))) ?? route
    },
    FIRST,
  )

  ctx.on(
    'agent/request-error',
    async (event, next) => {
      const decision = await safely(event, async scene => {
        const contextFull = event.failure.code === host.CONTEXT_FULL_CODE
        return drive(scene, { requestFailed: { contextFull } })
      })
      if (decision?.failure) return undefined
      const action = decision?.retry || event.failure.code === host.FAILURE_CODE ? { kind: 'retry' } : await next()
      if (action?.kind !== 'retry') return action
      await safely(event, async scene => {
        const { notice } = await boundary(scene, 'retry')
        // A retry sees no steer.
        if (notice) event.agent.session.append('user/message', notice, { surfaceOp: 'append' })
      })
      return action
    },
    FIRST,
  )

  ctx.on(
    'agent/turn-stopping',
    async event => {
      const failure = await safely(event, async scene => {
        const { notice, failure } = await boundary(scene, 'stopping')
        if (notice) event.agent.steer(notice)
        return failure
      })
      if (failure) throw new Error(failure)
    },
    FIRST,
  )

  ctx.on('agent/status', ({ agent, status }) => {
    if (status !== 'idle') return
    void safely({ agent }, async scene => {
      const { machine } = scene
      machine.stream = undefined
      machine.broken = false
      await Promise.all([drive(scene, { idle: {} }), selectModel(scene)])
      warn()
    })
  })
}

/**
 * What the core has to say between two requests.
 * @param {Scene} scene
 * @param {Place} place
 * @param {Message[]} messages Those that others say here.
 */
async function boundary(scene, place, messages = []) {
  const { ctx, agent, machine, signal } = scene
  machine.stream = undefined
  await drive(scene, { stepEnded: { place } })
  if (place !== 'nextStep') await selectModel(scene).catch(reportFault)
  // After Stop, a steer would open a new turn.
  if (signal.aborted) return {}
  const hostReminds = messages.some(message => host.sourceOf(message).endsWith('repeat-tool-reminder'))
  const { notice, failure } = await drive(scene, {
    boundary: { place, nowMs: host.nowMs(), busy: host.isBusy(ctx, agent), hostReminds },
  })
  return { notice: notice && host.noticeMessage(agent, notice), failure }
}

/**
 * The route for the coming request. A host that has `agent.model` allows only the temperature here.
 * @param {Scene} scene
 * @param {Route} route
 */
async function reroute(scene, route) {
  const { model } = scene.agent.model?.select ? {} : await drive(scene, { model: { current: route } })
  const { temperature } = await drive(scene, { temperature: { current: route.temperature } })
  if (!model && !temperature) return route
  const changed = {
    ...route,
    ...(model && { reasoningEffort: undefined, ...model }),
    ...(temperature && { temperature: temperature.value ?? undefined }),
  }
  // A key that is set to `undefined` fails the turn.
  return /** @type {any} */ (Object.fromEntries(Object.entries(changed).filter(([, value]) => value !== undefined)))
}

/**
 * Sets the model and effort ahead of the next step, on hosts that have `agent.model`.
 * @param {Scene} scene
 */
async function selectModel(scene) {
  const selection = scene.agent.model
  if (!selection?.select) return
  const { reasoningEffort: _, ...rest } = selection.current()
  const { model } = await drive(scene, { model: { current: selection.current() } })
  if (model) await selection.select({ ...rest, ...model })
}
