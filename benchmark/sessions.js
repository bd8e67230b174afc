// What the think budget and the stall guard would do to recorded sessions.
// Usage: node benchmark/sessions.js SESSIONS.jsonl[.gz]

import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { native } from '../js/native.js'
import { readRecords, table } from './measure.js'
import { playStep } from './replay.js'

const folder = mkdtempSync(join(tmpdir(), 'cot-guard-'))
const logPath = join(folder, 'events.jsonl')
const { Plugin, Session } = native()
const plugin = new Plugin(JSON.stringify({ logPath }))

const sessions = readRecords(process.argv[2])
for (const { id, steps } of sessions) {
  const session = new Session(plugin, id, 'en')
  for (const [at, step] of steps.entries()) {
    // A turn is numbered by the index of its first step, so that an event can be found in the corpus.
    if (step.user || at === 0) {
      session.enterTurn(at)
      session.userMessage(step.user ?? '')
    }
    playStep(session, step)
  }
  session.idle()
}
plugin.flush()
const events = readRecords(logPath).slice(1)
rmSync(folder, { recursive: true })

const steps = sessions.reduce((sum, session) => sum + session.steps.length, 0)
const kinds = ['no-conclusion-streak', 'reasoning-over-budget', 'anchors', 'stalled', 'stopped', 'cut']
table(`${sessions.length} sessions, ${steps} steps`, [
  ['Event', 'Count', 'Per 100 steps'],
  ...kinds.map(kind => {
    const { length } = events.filter(event => event.kind === kind)
    return [kind, length, (length * 100) / steps]
  }),
])
for (const { at: _, ...event } of events) {
  if (kinds.slice(3).includes(event.kind)) console.log(JSON.stringify(event))
}
