// Replays recorded agent sessions through the addon, as the shim would.

import { Machine } from '../js/machine.js'
import { native } from '../js/native.js'

/**
 * @typedef {string | { error?: string, text?: string, image?: string }} Result
 * @typedef {{ user?: string, reasoning?: string, text?: string, calls?: { name: string, arguments: unknown }[], results?: Result[], ms?: number }} Step
 * @typedef {{ notice?: string, events: Record<string, any>[] }} Played
 */

/** @param {object} [config] */
export function newMachine(config = {}) {
  return new Machine(new (native().Plugin)(JSON.stringify(config)), 'benchmark')
}

/**
 * What the guard says and reports after each step. A step with `user` starts a turn, and the list
 * ends early if a turn is stopped.
 * @param {Step[]} steps
 * @param {object} [config]
 * @returns {Played[]}
 */
export function replay(steps, config, machine = newMachine(config)) {
  const played = []
  let nowMs = 0
  for (const [at, step] of steps.entries()) {
    if (step.user || at === 0) {
      machine.handle({ turn: { number: at + 1 } })
      machine.handle({ message: { author: 'user', text: step.user ?? '' } })
    }
    const outputs = playStep(machine, step, nowMs)
    nowMs += step.ms ?? 0
    const events = outputs.filter(({ type }) => type === 'report')
    played.push({ notice: outputs.find(output => output.type === 'say')?.text, events })
    if (events.some(event => 'reason' in event)) break
  }
  machine.handle({ idle: {} })
  return played
}

/**
 * @param {Machine} machine
 * @param {Step} step
 * @param {number} startMs
 */
function playStep(machine, { reasoning, text, calls = [], results = [], ms = 0 }, startMs) {
  /** @type {import('../js/protocol.js').Output[]} */
  const outputs = []
  const send = (/** @type {import('../js/protocol.js').Input} */ input) => outputs.push(...machine.handle(input))
  const has = (/** @type {string} */ wanted) => outputs.some(({ type }) => type === wanted)
  const request = { summary: false, adapter: /** @type {const} */ ('deepseek') }
  const json = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : JSON.stringify(value))
  const blocks = [
    { kind: 'reasoning', text: reasoning ?? '' },
    { kind: 'text', text: text ?? '' },
    ...calls.map(call => ({ kind: 'tool-call', text: json(call.arguments), tool: call.name })),
  ]
  send({ request })
  for (const [index, block] of blocks.filter(block => block.text || 'tool' in block).entries()) {
    send({ delta: { index, ...block } })
    send({ blockEnd: { index } })
  }
  send({ finish: { ending: 'normal', signed: false, nowMs: startMs } })

  const nowMs = startMs + ms
  const place = has('discard') ? 'retry' : has('finish') || calls.length === 0 ? 'stopping' : 'nextStep'
  for (const [at, call] of place === 'nextStep' ? calls.entries() : []) {
    const result = results[at] ?? ''
    const { error, text = error ?? '', image } = typeof result === 'string' ? { text: result } : result
    const outcome = { text, attachments: image ? [image] : [], isError: error !== undefined, nowMs }
    send({ toolResult: { name: call.name, arguments: json(call.arguments), ...outcome } })
  }
  send({ boundary: { place, nowMs, busy: false, hostReminds: false } })
  // A stop is reported when the next request is answered with it.
  send({ request })
  send({ finish: { ending: 'failed', signed: false, nowMs } })
  return outputs
}
