// Timing, texts and tables for the benchmarks.

import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { prose } from '../__test__/support/texts.js'

/**
 * The median time of each job in nanoseconds. Jobs take turns, so that all meet the same noise.
 * @template {string} Name
 * @param {Record<Name, () => unknown>} jobs
 * @param {number} rounds
 * @returns {Promise<Record<Name, number>>}
 */
export async function timeAll(jobs, rounds) {
  const entries = /** @type {[string, () => unknown][]} */ (Object.entries(jobs))
  const times = entries.map(() => /** @type {number[]} */ ([]))
  const warmUp = Math.ceil(rounds / 4)
  for (let round = -warmUp; round < rounds; round++) {
    for (const [at, [, job]] of entries.entries()) {
      const start = performance.now()
      await job()
      if (round >= 0) times[at].push((performance.now() - start) * 1e6)
    }
  }
  return /** @type {Record<Name, number>} */ (
    Object.fromEntries(entries.map(([name], at) => [name, median(times[at])]))
  )
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1]
}

/**
 * The records of a `.jsonl` or `.jsonl.gz` file.
 * @param {string} path
 * @returns {any[]}
 */
export function readRecords(path) {
  const bytes = readFileSync(path)
  const text = new TextDecoder().decode(path.endsWith('.gz') ? gunzipSync(bytes) : bytes)
  return text
    .split('\n')
    .filter(line => line.trim())
    .map(line => JSON.parse(line))
}

/**
 * A source of healthy text: the healthy reasoning of a labelled corpus end to end, or made-up prose.
 * @param {string} [corpus]
 * @returns {(language: 'zh' | 'en', length: number) => string}
 */
export function healthyText(corpus) {
  if (!corpus) return (language, length) => prose(length, { chinese: language === 'zh', seed: 7 }).slice(0, length)
  const records = readRecords(corpus).filter(({ label, channel }) => label === 'healthy' && channel === 'reasoning')
  const all = (/** @type {string} */ language) =>
    records
      .filter(({ lang }) => lang === language)
      .map(({ text }) => text)
      .join('\n\n')
  const texts = { zh: all('zh'), en: all('en') }
  return (language, length) => texts[language].slice(0, length)
}

/**
 * Prints a Markdown table.
 * @param {string} title
 * @param {(string | number)[][]} rows The header first.
 */
export function table(title, [header, ...rows]) {
  const line = (/** @type {(string | number)[]} */ cells) => `| ${cells.map(shown).join(' | ')} |`
  console.log([`\n### ${title}\n`, line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n'))
}

/** @param {string | number} cell */
function shown(cell) {
  return typeof cell === 'number'
    ? cell.toLocaleString('en', { maximumFractionDigits: Math.abs(cell) < 10 ? 2 : 0 })
    : cell
}
