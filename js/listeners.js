// DSH's hooks as the core's events, and its decisions as DSH's actions.

import { reportFault } from './console.js'
import * as host from './host.js'
import { createPush } from './push.js'
import { refine } from './refine.js'
import { sessionOf } from './sessions.js'
import { GuardedStream } from './stream.js'

/** @import { Agent, Context } from './dsh.js' */
/** @import { Plugin, Session } from './binding.js' */

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 * @param {() => void} speak Prints what the core has to report.
 */
export function listen(ctx, plugin, speak) {
  const push = createPush()
  // Each look-up of a service goes through Cordis's proxies.
  const { agents } = ctx

  /**
   * Runs `act`, at once up to its first `await`. A throw in a hook would fail the turn or replace a
   * tool's result, so a fault is reported and counts as no decision.
   * @template T
   * @param {Agent} agent
   * @param {(session: Session) => T} act
   * @returns {Promise<Awaited<T> | undefined>}
   */
  async function safely(agent, act) {
    try {
      return await act(sessionOf(ctx, plugin, agent))
    } catch (error) {
      reportFault(error)
      return undefined
    }
  }

  /**
   * The anchors as a model writes them, if the core asks for that.
   * @param {Agent} agent
   * @param {Session} session
   * @param {boolean} stopping
   * @param {AbortSignal} signal
   */
  function written(agent, session, stopping, signal) {
    const request = signal.aborted ? null : session.refineRequest(stopping)
    return request && refine(ctx, agent, request, signal)
  }

  ctx.on('llm/stream', (options, next) => {
    let session, opening
    try {
      const agent = options.purpose || !options.sessionId ? undefined : agents.get(options.sessionId)
      session = agent && sessionOf(ctx, plugin, agent)
      opening = session?.beginReply()
    } catch (error) {
      reportFault(error)
    }
    if (opening?.answer !== undefined) return answer(opening.answer)
    if (!session || opening?.reply === undefined) return next()
    return new GuardedStream(next()[Symbol.asyncIterator](), session, opening.reply, push, speak)
  })

  ctx.on('agent/inbox/claimed', ({ agent, message, turn }) => {
    void safely(agent, session => {
      session.enterTurn(turn)
      if (message.source.kind !== 'user') return
      session.userMessage(host.textOf(message.content))
      plugin.setNeighbours(host.loadedPlugins(ctx))
      speak()
    })
  })

  ctx.on('tools/post-execute', async ({ agent, parent, name, arguments: args }, result, next) => {
    // The model sees neither a nested call nor its result.
    if (agent && !parent) {
      await safely(agent, session => {
        const text = host.textOf(result.content)
        session.toolResult({
          name,
          arguments: JSON.stringify(args) ?? '',
          text,
          isError: Boolean(result.isError),
          nowMs: performance.now(),
        })
        return host.selectEffort(ctx, agent, session)
      })
    }
    return next()
  })

  ctx.on('agent/pre-step', async ({ agent, turn, signal }, next) => {
    const decision = await next()
    const amended = await safely(agent, async session => {
      if (decision.kind !== 'enter') return undefined
      session.enterTurn(turn)
      const answer = await written(agent, session, false, signal)
      const notice = !signal.aborted && session.nextStep(decision.messages.some(host.isRepeatReminder), answer)
      return notice && { ...decision, messages: [...decision.messages, host.noticeMessage(agent, notice)] }
    })
    return amended || decision
  })

  // Outermost, as the host's own listener overwrites the effort, and after a reload it is older than ours.
  ctx.on(
    'agent/request',
    async ({ agent }, next) => {
      const route = await next()
      return (await safely(agent, session => host.requestEffort(ctx, agent, session, route))) ?? route
    },
    { prepend: true },
  )

  ctx.on('agent/turn-stopping', async ({ agent, signal }) => {
    await safely(agent, async session => {
      const answer = await written(agent, session, true, signal)
      await host.selectEffort(ctx, agent, session).catch(reportFault)
      // After Stop, a steer would open a new turn.
      const notice = !signal.aborted && session.turnStopping(answer)
      if (notice) agent.steer(host.noticeMessage(agent, notice))
    })
  })

  ctx.on('agent/status', ({ agent, status }) => {
    if (status !== 'idle') return
    void safely(agent, session => {
      session.idle()
      speak()
      return host.restoreEffort(agent, session)
    })
  })
}

/**
 * A whole reply of ours, in place of the model's.
 * @param {string} text
 */
async function* answer(text) {
  yield* host.blockChunks(0, { type: 'text', text })
  yield host.stopChunk()
}
