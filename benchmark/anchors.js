// The anchors that a corpus gives: their volume, and the seeded samples that docs/anchors.md labels.
// Usage: node benchmark/anchors.js CORPUS_FOLDER [volume | anchors | steps]

import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { native } from '../js/native.js'
import { readRecords, table } from './measure.js'
import { playStep } from './replay.js'

/** @import { Step } from './replay.js' */

const SEED = 'anchors-1'
/** The rules were tuned on the texts whose id starts with 0 to 7, and on those whose id starts so. */
const ALSO_TUNED_ON = `
8005 8213 8253 8351 838f 83af 8459 845b 8475 853e 8551 86eb 8734 877a 8827 8839 8881 88ff 8932 8a88 8b62 8ddd 8dec
8ed8 9052 92dd 92ff 9349 9365 94d2 950f 9513 954a 95a5 95e7 9878 98fc 9a7d 9a86 9ba9 9bd4 9bdf 9c10 9dd4 9ee2 9f19
a058 a268 a2b8 a3b6 a3b7 a3ce a478 a4bd a4e1 a517 a5c0 a61c a724 a86c a963 a97d a9da aaeb ab47 abbc ac1c acc5 ae3b
ae60 af36 af95 b09a b1b3 b286 b359 b527 b564 b5b7 b5be b7b2 b7b4 b951 b972 b9cc ba47 ba4e bb6f bc25 bcdd bd84 bdd4
be27 bf1d c005 c0af c0b3 c159 c1cb c4a4 c5ce c5e4 c6f4 c74c c7af c7bc c8a5 c942 c983 ca90 caa0 cae5 cb8b ccb5 cd0f
cd70 cd92 cde1 cfb9 d091 d135 d189 d1ee d283 d287 d2f5 d361 d461 d485 d563 d66a d7bb d817 d90a d92a d92c d97c d9a3
dac4 db6b dc45 dccf dd2c de39 df8d e02b e08b e2a0 e3e0 e3e7 e514 e55d e78b e7c0 ea32 ea4a ec68 ecf7 ed84 ee19 ee44
f0bc f0c2 f311 f325 f3cd f51a f557 f576 f619 f61d f69f f6a6 f6cf f6d4 f6db f704 f833 f926 f95a fb84 fbf3 fca5`
const CHINESE_ANCHORS = 34
const OTHER_ANCHORS = 66
/** Enough to hold 50 that reach a finding. */
const STEPS = 160
/** The default of `minReasoningChars`. */
const MIN_REASONING = 250

const [folder, report = 'volume'] = process.argv.slice(2)
const reports = /** @type {Record<string, () => void>} */ ({ volume, anchors: sampleAnchors, steps: sampleSteps })
if (!folder || !Object.hasOwn(reports, report)) {
  console.error('Usage: node benchmark/anchors.js CORPUS_FOLDER [volume | anchors | steps]')
  process.exit(2)
}

const { Plugin, Session } = native()
// With no reminder or nudge to share it, a message that holds anchors holds nothing else.
const plugin = new Plugin(JSON.stringify({ enableThinkBudget: false, maxStalledSteps: 0 }))
/** @type {{ id: string, steps: Step[] }[]} */
const sessions = readRecords(join(folder, 'sessions.jsonl.gz'))
reports[report]()

function volume() {
  const messages = sessions.flatMap(({ steps }) => replay(steps))
  const reasoning = length(sessionReasoning().join(''))
  const added = length(messages.join(''))
  table(`${sessions.length} sessions`, [
    ['Reasoning characters', 'Messages', 'Anchors', 'Message characters', 'Added, %'],
    [reasoning, messages.length, messages.flatMap(anchorsIn).length, added, (added * 100) / reasoning],
  ])
}

function sampleAnchors() {
  const traces = readRecords(join(folder, 'traces.jsonl.gz')).filter(({ label }) => label === 'healthy')
  const texts = (/** @type {string} */ wanted) => traces.filter(({ channel }) => channel === wanted).map(({ text }) => text)
  const reasoning = drawAnchors(heldOut([...texts('reasoning'), ...sessionReasoning()]), 'reasoning')
  // The held-out reasoning has too few Chinese anchors, so visible replies make up the third.
  const chinese = [...reasoning, ...drawAnchors(texts('text'), 'reply')].filter(({ anchor }) => isChinese(anchor))
  const other = reasoning.filter(({ anchor }) => !isChinese(anchor))
  console.error(`Drawn from ${chinese.length} Chinese anchors and ${other.length} others.`)
  for (const row of [...chinese.slice(0, CHINESE_ANCHORS), ...other.slice(0, OTHER_ANCHORS)]) console.log(JSON.stringify(row))
}

/**
 * The distinct anchors of `texts`, in the seeded order.
 * @param {string[]} texts
 * @param {string} source
 */
function drawAnchors(texts, source) {
  const ids = new Map(texts.flatMap(text => anchorsOf(text).map(anchor => [anchor, idOf(text)])))
  return shuffled([...ids.keys()]).map(anchor => ({ id: ids.get(anchor), source, anchor }))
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
function replay(steps) {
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
  return replay([{ reasoning, calls: [{ name: 'read', arguments: '{}' }] }]).flatMap(anchorsIn)
}

/** @param {string} message */
function anchorsIn(message) {
  return message.match(/<earlier-notes>\n- (.*)\n<\/earlier-notes>/s)?.[1].split('\n- ') ?? []
}

function sessionReasoning() {
  return sessions.flatMap(({ steps }) => steps.map(({ reasoning }) => reasoning ?? ''))
}

/**
 * The distinct texts that the rules were not tuned on.
 * @param {string[]} texts
 */
function heldOut(texts) {
  return [...new Set(texts)].filter(text => length(text) >= MIN_REASONING && idOf(text) >= '8' && !ALSO_TUNED_ON.includes(idOf(text).slice(0, 4)))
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
