// The core alone: ordinary text, and the inputs that make it work hardest without being cut.

import { prose, random } from '../__test__/support/texts.js'
import { healthyText, table, timeAll } from './measure.js'
import { newMachine } from './replay.js'

const LENGTH = 200_000
const text = healthyText(process.argv[2])
const pick = random(11)
// A machine that only observes needs no boundary after a verdict.
const machine = newMachine({ maxReasoningTokens: 0, mode: 'observe' })

/** @param {(n: number) => string} piece */
function filled(piece) {
  let all = ''
  for (let n = 0; all.length < LENGTH; n++) all += piece(n)
  return all
}

const fresh = (/** @type {number} */ length, /** @type {number} */ seed) =>
  prose(length, { seed: seed + 1 }).slice(0, length)
const han = () => String.fromCharCode(0x4e00 + pick(20_000))
const inputs = {
  Chinese: text('zh', LENGTH),
  English: text('en', LENGTH),
  'One-word sentences': filled(() => `${han()}${han()}。`),
  'One-letter words': filled(() => `${String.fromCharCode(97 + pick(26))} `),
  'Random numbers': filled(() => `${pick(1000)}, `),
  'Two symbols at random': filled(n => (n % 64 ? 'ab'[pick(2)] : `\n${fresh(20, n)}`)),
  Emoji: filled(() => String.fromCodePoint(0x1f400 + pick(256))),
  'Every paragraph twice': filled(n => fresh(300, n).repeat(2)),
  'Bursts just short of a loop': filled(n => `${fresh(120, n)}\n${'OK.\n'.repeat(12)}`),
  'A table of like rows': filled(n => `| ${n} | ${fresh(12, n)} | yes | allowed | none |\n`),
  'Numerals, scripts and marks at random': filled(
    () => '一二三12345'[pick(8)] + ['a,', `${han()}。`, '\n', 'é.', '😀', ' ', han()][pick(7)],
  ),
  'Quoted chants just short of a cut': filled(n =>
    n % 191 < 1 ? '：\n' : n % 191 < 131 ? ['好。', '写。', '做。\n'][pick(3)] : `${han()}${han()}\n`,
  ),
  'Fences and markup': filled(n => `\`\`\`\n<a name="${fresh(16, n)}">\n\`\`\`\n${fresh(24, -n)}\n`),
}

/**
 * Feeds `pieces` as one block, and returns how many were read before a cut.
 * @param {string[]} pieces
 */
function feed(pieces) {
  machine.handle({ request: { summary: false, adapter: 'deepseek' } })
  machine.handle({ blockStart: { index: 0, kind: 'reasoning' } })
  const cut = pieces.findIndex(piece => machine.push(piece).length > 0)
  machine.handle({ blockEnd: { index: 0 } })
  machine.handle({ idle: {} })
  return pieces.slice(0, cut < 0 ? undefined : cut + 1)
}

const read = Object.entries(inputs).map(([name, input]) => ({ name, pieces: feed(input.match(/[^]{1,1000}/gu) ?? []) }))
const times = await timeAll(Object.fromEntries(read.map(({ name, pieces }) => [name, () => feed(pieces)])), 40)
const rates = read.map(({ name, pieces }) => {
  const { length } = [...pieces.join('')]
  return { name, length, each: times[name] / length }
})
const ordinary = Math.min(rates[0].each, rates[1].each)
table('The core, in chunks of 1,000 characters', [
  ['Input', 'Characters read', 'ns a character', 'Million a second', '÷ the faster prose'],
  ...rates.map(({ name, length, each }) => [name, length, each, 1000 / each, each / ordinary]),
])
