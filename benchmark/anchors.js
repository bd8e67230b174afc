// The anchors that a corpus gives: their volume, their cost, and the seeded samples that docs/anchors.md labels.
// Usage: node benchmark/anchors.js CORPUS_FOLDER [volume | speed | anchors | steps]

import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { native } from '../js/native.js'
import { healthyText, readRecords, table, timeAll } from './measure.js'
import { playStep } from './replay.js'

/** @import { Step } from './replay.js' */

const SEED = 'anchors-2'
const ANCHORS = 100
const CHINESE_ANCHORS = 34
/** Enough to hold 50 that reach a finding. */
const STEPS = 160
/** The default of `minReasoningChars`. */
const MIN_REASONING = 250

const [folder, report = 'volume'] = process.argv.slice(2)
const reports = /** @type {Record<string, () => unknown>} */ ({
  volume,
  speed,
  anchors: sampleAnchors,
  steps: sampleSteps,
})
if (!folder || !Object.hasOwn(reports, report)) {
  console.error('Usage: node benchmark/anchors.js CORPUS_FOLDER [volume | speed | anchors | steps]')
  process.exit(2)
}

const { Plugin, Session } = native()
// With no reminder or nudge to share it, a message that holds anchors holds nothing else.
const quiet = { enableThinkBudget: false, maxStalledSteps: 0 }
const withAnchors = new Plugin(JSON.stringify(quiet))
/** @type {{ id: string, steps: Step[] }[]} */
const sessions = readRecords(join(folder, 'sessions.jsonl.gz'))
await reports[report]()

function volume() {
  const messages = sessions.flatMap(({ steps }) => replay(steps))
  const reasoning = length(sessionReasoning().join(''))
  const added = length(messages.join(''))
  table(`${sessions.length} sessions`, [
    ['Reasoning characters', 'Messages', 'Anchors', 'Message characters', 'Added, %'],
    [reasoning, messages.length, messages.flatMap(anchorsIn).length, added, (added * 100) / reasoning],
  ])
}

/** What a step costs with anchors, less what it costs without. */
async function speed() {
  const source = healthyText(join(folder, 'traces.jsonl.gz'))
  const without = new Plugin(JSON.stringify({ ...quiet, enableToolInject: false }))
  const rows = []
  for (const language of /** @type {const} */ (['en', 'zh'])) {
    for (const size of [4_000, 40_000]) {
      const steps = onlyStep(source(language, size))
      const { on, off } = await timeAll({ on: () => replay(steps), off: () => replay(steps, without) }, 400)
      rows.push([language, size, (on - off) / 1000])
    }
  }
  table('Time to extract', [['Language', 'Characters', 'µs'], ...rows])
}

function sampleAnchors() {
  const traces = readRecords(join(folder, 'traces.jsonl.gz'))
  const healthy = traces.filter(({ label, channel }) => label === 'healthy' && channel === 'reasoning')
  const anchors = drawAnchors(heldOut([...healthy.map(({ text }) => text), ...sessionReasoning()]))
  const chinese = anchors.filter(({ anchor }) => isChinese(anchor))
  const other = anchors.filter(({ anchor }) => !isChinese(anchor))
  console.error(`Drawn from ${chinese.length} Chinese anchors and ${other.length} others.`)
  for (const row of [...chinese.slice(0, CHINESE_ANCHORS), ...other].slice(0, ANCHORS)) console.log(JSON.stringify(row))
}

/**
 * The distinct anchors of `texts`, in the seeded order.
 * @param {string[]} texts
 */
function drawAnchors(texts) {
  const ids = new Map(texts.flatMap(text => anchorsOf(text).map(anchor => [anchor, idOf(text)])))
  return shuffled([...ids.keys()]).map(anchor => ({ id: ids.get(anchor), anchor }))
}

function sampleSteps() {
  for (const reasoning of shuffled(heldOut(sessionReasoning())).slice(0, STEPS)) {
    console.log(JSON.stringify({ id: idOf(reasoning), anchors: anchorsOf(reasoning), reasoning }))
  }
}

/**
 * The messages with anchors that a session of these steps gets.
 * @param {Step[]} steps
 */
function replay(steps, plugin = withAnchors) {
  const session = new Session(plugin, 'anchors', 'en')
  const messages = steps.flatMap((step, at) => {
    if (step.user || at === 0) {
      session.enterTurn(at)
      session.userMessage(step.user ?? '')
    }
    return playStep(session, step)?.text ?? []
  })
  session.idle()
  return messages.filter(message => anchorsIn(message).length > 0)
}

/**
 * The anchors of a text that is the only step of its turn.
 * @param {string} reasoning
 */
function anchorsOf(reasoning) {
  return replay(onlyStep(reasoning)).flatMap(anchorsIn)
}

/** @param {string} reasoning */
function onlyStep(reasoning) {
  return [{ reasoning, calls: [{ name: 'read', arguments: '{}' }] }]
}

/** @param {string} message */
function anchorsIn(message) {
  return message.match(/<earlier-notes>\n- (.*)\n<\/earlier-notes>/s)?.[1].split('\n- ') ?? []
}

function sessionReasoning() {
  return sessions.flatMap(({ steps }) => steps.map(({ reasoning }) => reasoning ?? ''))
}

/**
 * The distinct texts of the half that is kept for measuring.
 * @param {string[]} texts
 */
function heldOut(texts) {
  return [...new Set(texts)].filter(text => length(text) >= MIN_REASONING && idOf(text) >= '8')
}

/** @param {string[]} texts */
function shuffled(texts) {
  const keyed = texts.map(text => ({ text, key: idOf(SEED + text) }))
  return keyed.toSorted((a, b) => (a.key < b.key ? -1 : 1)).map(({ text }) => text)
}

/**
 * As the corpus computes it.
 * @param {string} text
 */
function idOf(text) {
  return createHash('sha256').update(text).digest('hex').slice(0, 12)
}

/**
 * More Han characters than Latin words.
 * @param {string} text
 */
function isChinese(text) {
  return (text.match(/\p{Script=Han}/gu)?.length ?? 0) > (text.match(/[a-z]+/gi)?.length ?? 0)
}

/** @param {string} text */
function length(text) {
  return [...text].length
}
