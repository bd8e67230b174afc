// Memory of agents that stream at once, and of turns that are over. Needs `--expose-gc`.

import { setImmediate as tick } from 'node:timers/promises'
import { ANSWER, THOUGHT, chant } from '../__test__/support/texts.js'
import { native } from '../js/native.js'
import { healthyText, table } from './measure.js'
import { playStep } from './replay.js'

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
    const session = new core.Session(plugin, 'benchmark', 'en')
    session.enterTurn(1)
    for (const step of steps) playStep(session, step)
    session.idle()
    plugin.takeLines('en')
    if (turn % 500 === 0) await resident()
  }
  return resident()
}
const warm = await turns(10_000)
const grown = (await turns(10_000)) - warm
const left = core.openReplies()

// Made-up text, as the memory that a corpus leaves behind would be counted as free.
const text = healthyText()('en', 100_000)
const pieces = text.match(/[^]{1,100}/gu) ?? []
const before = await resident()
const sessions = Array.from({ length: AGENTS }, () => new core.Session(plugin, 'benchmark', 'en'))
const replies = sessions.map(session => /** @type {number} */ (session.beginReply().reply))
for (const reply of replies) core.focus(reply, 0, true)
for (const piece of pieces) for (const reply of replies) core.push(reply, piece)
const each = ((await resident()) - before) / AGENTS - Buffer.byteLength(text) / 1024
for (const session of sessions) session.idle()

table('Resident memory', [
  ['What', 'Measured'],
  [`${AGENTS} agents, 100,000 characters into a thought: KB each beside the text`, each],
  ['Growth over a further 10,000 turns with a cut and a call, KB', grown],
  ['Replies left after them', left],
])
