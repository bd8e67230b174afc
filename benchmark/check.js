// `check` as a whole process, on a small and a large input.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { run } from '../scripts/tools.js'
import { healthyText, table, timeAll } from './measure.js'

const text = healthyText(process.argv[2])
const folder = mkdtempSync(join(tmpdir(), 'cot-guard-'))

/**
 * A job that checks `count` records of 4,000 characters, half of them Chinese.
 * @param {number} count
 */
function checking(count) {
  const texts = [text('zh', 200_000), text('en', 200_000)]
  const record = (/** @type {number} */ id) =>
    JSON.stringify({
      id: `${id}`,
      text: texts[id % 2]
        .slice((id % 50) * 4000)
        .slice(0, 4000)
        .toWellFormed(),
    })
  const file = join(folder, `${count}.jsonl`)
  writeFileSync(file, Array.from({ length: count }, (_, id) => record(id)).join('\n'))
  return () => run(process.execPath, ['js/cli.js', 'check', '--json', file], { stdio: 'ignore' })
}

const jobs = {
  'Node doing nothing': () => run(process.execPath, ['-e', '']),
  '4,000 characters': checking(1),
  '40 million characters': checking(10_000),
}
const times = await timeAll(jobs, 7).finally(() => rmSync(folder, { recursive: true }))
table('`check`', [['Input', 'ms'], ...Object.entries(times).map(([name, time]) => [name, time / 1e6])])
