// The seeded samples that docs/anchors.md labels, as JSON Lines.
// Usage: node benchmark/anchors.js CORPUS_FOLDER anchors|steps

import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { readRecords } from './measure.js'
import { replay } from './replay.js'

/**
 * @import { Step } from './replay.js'
 * @typedef {{ repo: string, thought: string, anchors: string[] }} Thought
 */

const SEED = 'anchors-3'
const ANCHORS = 100
const CHINESE_ANCHORS = 34
/** The sources that were read while the rules were written. No sample is drawn from them. */
const TUNED_ON = /hivemind|opencode-yg|XWOS|liars-bar|gaokao|DeepResearch|MisguidedAttention|AlgoTune/
/** Its agents have no channel for reasoning, and think in the text before a call. */
const THINKS_ALOUD = /llm-agents-study/
/** Far wider than the rules: it only spares the labeller the steps that cannot state a cause. */
const MAY_STATE_CAUSE =
  /because|cause|due to|issue|problem|bug|reason|why|原因|根因|因为|由于|导致|问题|問題|因為|導致/i
const MAX_STEP_CHARS = 800

const [folder, sample] = process.argv.slice(2)
if (!folder || !['anchors', 'steps'].includes(sample)) {
  console.error('Usage: node benchmark/anchors.js CORPUS_FOLDER anchors|steps')
  process.exit(2)
}

const steps = heldOut('sessions').flatMap(({ repo, steps }) => thoughtsOf(repo, steps))
for (const row of sample === 'anchors' ? drawAnchors() : drawSteps()) console.log(JSON.stringify(row))

/** A third is Chinese, if there are that many, and the sources of the rest take turns. */
function drawAnchors() {
  const traces = heldOut('traces').filter(({ label, channel }) => label === 'healthy' && channel === 'reasoning')
  const thoughts = [...traces.flatMap(({ repo, text }) => alone(repo, text)), ...steps]
  const byAnchor = new Map(thoughts.flatMap(({ anchors, ...from }) => anchors.map(anchor => [anchor, from])))
  /** @type {Record<string, number>} */
  const drawn = {}
  const all = shuffled([...byAnchor], ([anchor]) => anchor).map(([anchor, from]) => {
    drawn[from.repo] = (drawn[from.repo] ?? 0) + 1
    return { anchor, round: drawn[from.repo], ...from }
  })
  const chinese = all.filter(({ anchor }) => isChinese(anchor))
  const others = all.filter(({ anchor }) => !isChinese(anchor)).toSorted((a, b) => a.round - b.round)
  console.error(`Drawn from ${chinese.length} Chinese anchors and ${others.length} others.`)
  return [...chinese.slice(0, CHINESE_ANCHORS), ...others].slice(0, ANCHORS)
}

/** Each step's anchors are those that it gives alone, as a session leaves out what it has had. */
function drawSteps() {
  const fit = steps.filter(({ thought }) => thought.length <= MAX_STEP_CHARS && MAY_STATE_CAUSE.test(thought))
  const distinct = new Map(fit.map(({ repo, thought }) => [thought, repo]))
  return shuffled([...distinct], ([thought]) => thought).flatMap(([thought, repo]) => alone(repo, thought))
}

/** @param {'sessions' | 'traces'} kind */
function heldOut(kind) {
  const records = [kind, `agent-${kind}`].flatMap(name => readRecords(join(folder, `${name}.jsonl.gz`)))
  return records.filter(({ repo }) => !TUNED_ON.test(repo))
}

/**
 * @param {string} repo
 * @param {Step[]} recorded
 * @returns {Thought[]}
 */
function thoughtsOf(repo, recorded) {
  const steps = THINKS_ALOUD.test(repo) ? recorded.map(step => ({ ...step, reasoning: step.text, text: '' })) : recorded
  return replay(steps, { maxStalledSteps: 0 }).map(({ notice }, at) => ({
    repo,
    thought: steps[at].reasoning ?? '',
    anchors: notice?.match(/<earlier-notes>\n- (.*)\n<\/earlier-notes>/s)?.[1].split('\n- ') ?? [],
  }))
}

/**
 * A text as the only step of its turn.
 * @param {string} repo
 * @param {string} thought
 */
function alone(repo, thought) {
  const channel = THINKS_ALOUD.test(repo) ? 'text' : 'reasoning'
  return thoughtsOf(repo, [{ [channel]: thought, calls: [{ name: 'read', arguments: '{}' }] }])
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} textOf
 */
function shuffled(items, textOf) {
  const keyed = items.map(item => ({
    item,
    key: createHash('sha256')
      .update(`${SEED}${textOf(item)}`)
      .digest('hex'),
  }))
  return keyed.toSorted((a, b) => (a.key < b.key ? -1 : 1)).map(({ item }) => item)
}

/**
 * More Han characters than Latin words.
 * @param {string} text
 */
function isChinese(text) {
  return (text.match(/\p{Script=Han}/gu)?.length ?? 0) > (text.match(/[a-z]+/gi)?.length ?? 0)
}
