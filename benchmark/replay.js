// Replays a corpus of agent sessions through the addon, as the shim would.

import { native } from '../js/native.js'

/**
 * @typedef {{ user?: string, reasoning?: string, text?: string, calls?: { name: string, arguments: string }[], results?: string[] }} Step
 */

/**
 * Plays one step, whose calls take no time, and returns the notice that follows it.
 * @param {import('../js/binding.js').Session} session
 * @param {Step} step
 */
export function playStep(session, { reasoning, text, calls = [], results = [] }) {
  const core = native()
  const { reply } = session.beginReply()
  if (reply === undefined) return null
  const wasCut = [reasoning, text].some((block, index) => {
    if (!block) return false
    core.focus(reply, index, index === 0)
    return core.push(reply, block) && session.interrupt(reply)
  })
  if (!wasCut) {
    if (calls.length > 0) core.startCall(reply)
    for (const index of [0, 1]) core.close(reply, index)
    session.finish(reply, false, 0)
  }
  session.release(reply)
  if (wasCut || calls.length === 0) return session.turnStopping()
  for (const [at, call] of calls.entries())
    session.toolResult({ ...call, text: results[at] ?? '', isError: false, nowMs: 0 })
  return session.nextStep(false)
}
