// A session's log and history, as the core reads them, and the one way in which we change them.

import { NAME, eventsOf, noticeMessage, replaceOp, sourceOf, textOf } from './host.js'

/** @import { Agent, LogEvent } from './dsh.js' */
/** @import { Node, Notice, Past } from './protocol.js' */

/**
 * What a session that was resumed or forked has to tell us.
 * @param {Agent} agent
 * @returns {Past[]}
 */
export function pastOf(agent) {
  /** @type {Map<string, string>} */
  const runs = new Map()
  return eventsOf(agent).flatMap(
    /** @returns {Past | []} */ ({ type, data }) => {
      if (type === 'command/run' && data.name === NAME) runs.set(data.commandId, data.args ?? '')
      const input = type === 'command/done' ? runs.get(data.commandId) : undefined
      if (input !== undefined) return { command: { input, answer: data.text ?? '' } }
      if (type === 'request/header') return { route: data.header.config }
      if (type === 'turn/end' && data.reason.error) return { failure: { message: data.reason.error.message } }
      if (type !== 'user/message') return []
      if (sourceOf(data) === NAME) return { notice: { summary: data.source.summary ?? '' } }
      return { message: { author: sourceOf(data), text: textOf(data.content) } }
    },
  )
}

/**
 * The messages that the model sees. Replies up to `after` come without their text.
 * @param {Agent} agent
 * @param {number} after
 * @returns {Node[]}
 */
export function nodesOf(agent, after) {
  const events = eventsOf(agent)
  return agent.session.surface.nodes.map(seq => {
    const { type, data } = events[seq]
    const message = data.message ?? data
    const node = { seq, size: JSON.stringify(message.content ?? '').length }
    if (type === 'assistant/message') {
      /** @type {import('./dsh.js').Content[]} */
      const content = seq > after ? message.content : []
      const [reasoning, text] = [textOf(content, 'reasoning'), textOf(content)]
      const calls = content.filter(block => block.type === 'tool-call')
      return { ...node, role: 'reply', reasoning, text, calls, unfinished: isUnfinished(events, seq) }
    }
    if (type === 'tool/result') {
      // Below format 4 the result is the message's first block.
      const { toolCallId, isError } = message.toolCallId ? message : message.content[0]
      return { ...node, role: 'result', callId: toolCallId, isError: Boolean(isError) }
    }
    if (type === 'user/message')
      return { ...node, role: 'message', author: sourceOf(message), text: textOf(message.content) }
    return { ...node, role: type === 'system/message' ? 'system' : 'other' }
  })
}

/**
 * @param {readonly LogEvent[]} events
 * @param {number} seq
 */
function isUnfinished(events, seq) {
  const { interrupted, stream } = events[seq].data
  // In format 0 the chunks are events of their own, just before the message.
  const { chunk } = stream?.at(-1) ?? events[seq - 1]?.data ?? {}
  return Boolean(interrupted) || chunk?.reason?.kind === 'max-tokens'
}

/**
 * Puts a notice in the place of these messages, as compaction does. The log keeps the originals.
 * @param {Agent} agent
 * @param {number[]} seqs
 * @param {Notice} notice
 */
export function replace(agent, seqs, notice) {
  const options = { surfaceOp: replaceOp(agent, seqs), sourceEventSeqs: seqs }
  agent.session.append('user/message', noticeMessage(agent, notice), options)
}

/**
 * Replaces the last reply, if it ends in `text`. A Stop may have kept ours out of history.
 * @param {Agent} agent
 * @param {string} text
 * @param {Notice} notice
 */
export function retract(agent, text, notice) {
  const events = eventsOf(agent)
  const seq = agent.session.surface.nodes.findLast(seq => events[seq].type === 'assistant/message')
  if (seq !== undefined && events[seq].data.message.content.at(-1)?.text === text) replace(agent, [seq], notice)
}
