// Whether turns that loop end by themselves, on a live model through the real DSH.
// Usage: node benchmark/recovery.js BASE_URL PROMPTS.txt [DSH_VERSION] [TURNS]
// It takes prompts, one a line, until TURNS (20) of them have looped.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Dsh } from '../__test__/support/dsh.js'
import { readRecords, table } from './measure.js'

const [url, promptFile, version = '0.2.1-rc.2', turns = 20] = process.argv.slice(2)
const prompts = readFileSync(promptFile, 'utf8').split(/\r?\n/).filter(Boolean)

const dsh = await new Dsh(version).install()
const rows = []
try {
  for (const [at, prompt] of prompts.entries()) {
    const logPath = join(dsh.folder, `${at}.jsonl`)
    // `maxTokens` ends a loop that the guard misses.
    dsh.configure({ logPath }, [
      { id: 'llm-deepseek', config: { maxTokens: 1500 } },
      { id: 'session-title-llm', disabled: true },
    ])
    const { stdout, stderr, status } = await dsh.run(['--profile', 'headless', prompt], { DEEPSEEK_BASE_URL: url })
    const events = readRecords(logPath)
    const cuts = events
      .filter(({ kind }) => kind === 'cut')
      .map(cut => `${cut.shape} ${cut.keptChars}/${cut.readChars}`)
    const ending =
      status !== 0
        ? 'ran out of tokens, or failed'
        : events.some(({ kind }) => kind === 'stopped')
          ? 'stopped by the guard'
          : 'by itself'
    console.error(JSON.stringify({ prompt, cuts, ending, stdout, stderr }))
    if (cuts.length > 0 || status !== 0) rows.push([prompt, cuts.join(', '), ending])
    if (rows.length >= Number(turns)) break
  }
} finally {
  dsh.remove()
}
table(`${rows.filter(row => row[2] === 'by itself').length} of ${rows.length} turns ended by themselves`, [
  ['Prompt', 'Cuts (kept/read)', 'Ending'],
  ...rows,
])
