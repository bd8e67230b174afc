// What the guard would say to recorded sessions, what that costs, and which of them it would stop.
// Usage: node benchmark/sessions.js SESSIONS.jsonl[.gz]

import { median, readRecords, table } from './measure.js'
import { newMachine, replay } from './replay.js'

const sessions = readRecords(process.argv[2]).map(session => {
  const machine = newMachine()
  // Turn by turn, so that a stop leaves the later turns of its session in the count.
  const played = turnsOf(session).flatMap(({ start, steps }) =>
    replay(steps, undefined, machine).map((outcome, at) => ({ ...outcome, step: steps[at], at: start + at })),
  )
  const nudges = played.filter(({ events }) => events.some(event => event.kind === 'stalled')).map(({ at }) => at)
  const stopped = played.find(({ events }) => events.some(event => event.reason === 'stalled'))?.at
  return { ...session, played, nudges, stopped }
})

const played = sessions.flatMap(session => session.played)
const events = played.flatMap(step => step.events)
const notices = played.flatMap(({ notice }) => notice ?? [])
const perHundred = (/** @type {string} */ name, /** @type {unknown[]} */ { length }) => [
  name,
  length,
  (length * 100) / played.length,
]
const kinds = ['no-conclusion-streak', 'reasoning-over-budget', 'anchors', 'stalled', 'stopped', 'cut']
table(`${sessions.length} sessions, ${played.length} steps`, [
  ['Event', 'Count', 'Per 100 steps'],
  ...kinds.map(kind =>
    perHundred(
      kind,
      events.filter(event => event.kind === kind),
    ),
  ),
  perHundred('Messages', notices),
])

/** @type {import('./replay.js').Step[]} */
const steps = played.map(({ step }) => step)
const prose = tokens(steps.flatMap(({ reasoning, text }) => [reasoning ?? '', text ?? '']))
const calls = steps.flatMap(step => step.calls ?? []).map(call => call.arguments)
const written = prose + tokens(calls.map(value => (typeof value === 'string' ? value : JSON.stringify(value))))
const injected = tokens(notices)
table('Tokens', [
  ['Injected', 'Of all that the model wrote, %', 'Of its reasoning and replies, %'],
  [injected, (injected * 100) / written, (injected * 100) / prose],
])

const stalls = sessions.filter(({ label }) => label === 'stall')
const others = sessions.filter(({ label }) => label !== 'stall')
const delays = stalls.flatMap(({ nudges, onset, repeats = [onset, Infinity] }) => {
  const [start, length] = repeats
  const first = nudges.find((/** @type {number} */ at) => at >= start && at < start + length)
  return first === undefined ? [] : [first - start + 1]
})
const stopped = (/** @type {typeof sessions} */ some) => some.filter(({ stopped }) => stopped !== undefined).length
table('Stalls', [
  ['Sessions', 'Count', 'Nudged', 'At which step of the stall, median', 'At the latest', 'Stopped as stalled'],
  ['That stall', stalls.length, delays.length, median(delays) ?? '', Math.max(0, ...delays), stopped(stalls)],
  ['Others', others.length, others.filter(({ nudges }) => nudges.length > 0).length, '', '', stopped(others)],
])
for (const { id, label, nudges, stopped } of sessions) {
  if (nudges.length > 0 || stopped !== undefined) console.log(JSON.stringify({ id, label, nudges, stopped }))
}

/**
 * By DeepSeek's rule of thumb: 0.6 for a Han character, and 0.3 for any other.
 * @param {string[]} texts
 */
function tokens(texts) {
  const all = texts.join('')
  return 0.3 * ([...all].length + (all.match(/\p{Script=Han}/gu)?.length ?? 0))
}

/** @param {{ prompt?: string, steps: import('./replay.js').Step[] }} session */
function turnsOf({ prompt, steps: [first, ...rest] }) {
  const steps = [{ user: prompt, ...first }, ...rest]
  const starts = [...steps.keys()].filter(at => at === 0 || steps[at].user)
  return starts.map((start, turn) => ({ start, steps: steps.slice(start, starts[turn + 1]) }))
}
