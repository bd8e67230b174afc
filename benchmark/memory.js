// Memory of agents that stream at once, and of turns that are over. Needs `--expose-gc`.

import { setImmediate as tick } from 'node:timers/promises'
import { ANSWER, THOUGHT, chant } from '../__test__/support/texts.js'
import { Machine } from '../js/machine.js'
import { native } from '../js/native.js'
import { healthyText, table } from './measure.js'
import { replay } from './replay.js'

const AGENTS = 200
const core = native()
const plugin = new core.Plugin('{}')

/** The process's resident memory in KB. Native objects are freed a tick after they are collected. */
async function resident() {
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc?.()
    await tick()
  }
  return process.memoryUsage.rss() / 1024
}

const steps = [
  { reasoning: THOUGHT + chant(200) },
  { reasoning: THOUGHT, calls: [{ name: 'read', arguments: '{}' }], results: [THOUGHT] },
  { text: ANSWER },
]
/** @param {number} count */
async function turns(count) {
  for (let turn = 0; turn < count; turn++) {
    replay(steps, {}, new Machine(plugin, 'benchmark'))
    if (turn % 500 === 0) await resident()
  }
  return resident()
}
const warm = await turns(10_000)
const grown = (await turns(10_000)) - warm
const left = core.liveSessions()

// Made-up text, as the memory that a corpus leaves behind would be counted as free.
const text = healthyText()('en', 100_000)
const pieces = text.match(/[^]{1,100}/gu) ?? []
const before = await resident()
const machines = Array.from({ length: AGENTS }, () => new Machine(plugin, 'benchmark'))
for (const machine of machines) {
  machine.handle({ request: { summary: false, adapter: 'deepseek' } })
  machine.handle({ blockStart: { index: 0, kind: 'reasoning' } })
}
for (const piece of pieces) for (const machine of machines) machine.push(piece)
const each = ((await resident()) - before) / AGENTS - Buffer.byteLength(text) / 1024
for (const machine of machines) machine.handle({ idle: {} })

table('Resident memory', [
  ['What', 'Measured'],
  [`${AGENTS} agents, 100,000 characters into a thought: KB each beside the text`, each],
  ['Growth over a further 10,000 turns with a cut and a call, KB', grown],
  ['Machines left after them', left],
])
