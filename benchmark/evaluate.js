// Scores the loop detector on labelled texts: `node benchmark/evaluate.js FILE.jsonl[.gz]`, after
// `npm run build`. A line holds {id, text, label, channel, lang, shape, onset, period, prompt?, repo?}.
// Lines that already hold their `cut`, as `scripts/fit/fit.py --cross-validate` writes them, are only scored.

import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { median, readRecords, table } from './measure.js'

/**
 * Offsets and lengths are in code points.
 * @typedef {{ at: number, keep: number, kind: string }} Cut
 * @typedef {object} Trace
 * @property {string} id
 * @property {string} text
 * @property {'loop' | 'healthy' | 'gray'} label
 * @property {string} channel
 * @property {string} lang
 * @property {string | null} shape
 * @property {number} onset Of a loop.
 * @property {number | null} period
 * @property {string} [repo]
 * @property {string} [domain]
 * @typedef {Trace & { cut: Cut | null }} Result
 */

/** Characters from the labelled onset that still count as at the onset. */
const NEAR = 200
/** The default of `maxReasoningTokens`, which `check` does not apply. */
const CEILING = 96_000

/** @param {Trace[]} traces @returns {Result[]} */
function check(traces) {
  const directory = mkdtempSync(join(tmpdir(), 'cot-guard-'))
  try {
    const plain = join(directory, 'traces.jsonl')
    writeFileSync(plain, traces.map(trace => `${JSON.stringify(trace)}\n`).join(''))
    const cli = fileURLToPath(new URL('../js/cli.js', import.meta.url))
    const output = execFileSync(process.execPath, [cli, 'check', '--json', plain], {
      encoding: 'utf8',
      maxBuffer: Infinity,
    })
    const verdicts = output.split('\n')
    return traces.map((trace, index) => ({ ...trace, cut: JSON.parse(verdicts[index]).cut }))
  } finally {
    rmSync(directory, { recursive: true })
  }
}

/** @param {string} text */
function tokens(text) {
  return 0.3 * ([...text].length + (text.match(/\p{Script=Han}/gu)?.length ?? 0))
}

/** @param {Result[]} results @returns {Record<string, string | number>} */
function score(results) {
  /** @param {Trace['label']} label */
  const cutOf = label => {
    const labelled = results.filter(result => result.label === label)
    return labelled.length ? `${labelled.filter(result => result.cut).length}/${labelled.length}` : '-'
  }
  const caught = results.flatMap(({ label, cut, onset, period, text }) =>
    label === 'loop' && cut ? [{ ...cut, onset, period, text }] : [],
  )
  // A cut long before the onset is a catch, but its negative delay would flatter the median.
  const delays = caught.map(({ at, onset }) => at - onset).filter(delay => delay >= -NEAR)
  return {
    caught: cutOf('loop'),
    early: caught.length - delays.length,
    'at end': caught.filter(({ at, text }) => at === [...text].length).length,
    delay: median(delays) ?? '-',
    trimmed: caught.filter(({ keep, onset, period }) => Math.abs(keep - onset) <= Math.max(NEAR, period ?? 0)).length,
    'healthy cut': cutOf('healthy'),
    'gray cut': cutOf('gray'),
  }
}

/** @type {Record<string, (result: Result) => string | null | undefined>} */
const GROUPS = {
  all: () => 'texts',
  shape: ({ label, shape }) => (label === 'loop' ? shape : null),
  language: ({ lang }) => lang,
  channel: ({ channel }) => channel,
  domain: ({ domain }) => (domain === 'agent' ? domain : null),
}

/** @param {Result[]} results */
function printTable(results) {
  /** @type {(string | number)[][]} */
  const rows = [['', ...Object.keys(score([]))]]
  for (const [group, keyOf] of Object.entries(GROUPS)) {
    for (const key of [...new Set(results.map(keyOf))].filter(Boolean).toSorted()) {
      rows.push([`${group} ${key}`, ...Object.values(score(results.filter(result => keyOf(result) === key)))])
    }
  }
  table('Detection', rows)
  console.log(`
early: cut more than ${NEAR} characters before the onset. at end: cut only once the text had ended.
delay: median characters from the onset to the cut (the later of two middle ones), early cuts aside.
trimmed: kept up to within ${NEAR} characters or one period of the onset.`)
}

/** @param {string} title @param {Result[]} results */
function printList(title, results) {
  console.log(`\n${title}: ${results.length}`)
  for (const { id, shape, lang, channel, repo, cut } of results) {
    console.log(' ', [id, shape, lang, channel, repo, cut && `${cut.kind} at ${cut.at}`].filter(Boolean).join('  '))
  }
}

if (process.argv.length !== 3) {
  console.error('usage: node benchmark/evaluate.js FILE.jsonl[.gz]')
  process.exit(2)
}
// A whole reply of calls is judged by the agent, and not by the detector.
const records = readRecords(process.argv[2]).filter(({ tool }) => tool !== '*')
/** @type {Result[]} */
const results = records.every(record => 'cut' in record) ? records : check(records)
const healthy = results.filter(({ label }) => label === 'healthy')
printTable(results)
printList(
  'Loops missed',
  results.filter(({ label, cut }) => label === 'loop' && !cut),
)
printList(
  'Healthy texts cut',
  healthy.filter(({ cut }) => cut),
)
printList(
  'Gray texts cut',
  results.filter(({ label, cut }) => label === 'gray' && cut),
)
printList(
  'Healthy reasoning over the default ceiling',
  healthy.filter(({ channel, text }) => channel === 'reasoning' && tokens(text) > CEILING),
)
