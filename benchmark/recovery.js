// Whether turns that loop end in an answer, on a live model through the real DSH.
// Usage: node benchmark/recovery.js BASE_URL[,…] PROMPTS.txt [EARLIER.tgz] 2> turns.jsonl
// Each prompt, one a line, goes to this build and to the earlier one, if given. Standard error gets
// every turn: only reading them tells an answer from an echo or a fragment.

import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Dsh } from '../__test__/support/dsh.js'
import { readRecords, table } from './measure.js'

/** On Messages, which 0.2 speaks, llama.cpp fails a reply whose first character spans several tokens. */
const VERSION = '0.1.5-rc.1'

const [urls, promptFile, earlier] = process.argv.slice(2)
const prompts = readFileSync(promptFile, 'utf8').split(/\r?\n/).filter(Boolean).entries()
const builds = { now: undefined, ...(earlier && { earlier: resolve(earlier) }) }
/** @type {{ build: string, looped: boolean, ending: string }[]} */
const turns = []

/**
 * @param {Dsh} dsh
 * @param {string} prompt
 * @param {string} logPath
 * @param {string} url
 */
async function turn(dsh, prompt, logPath, url) {
  // `maxTokens` ends a loop that the guard misses.
  dsh.configure({ logPath }, [{ id: 'llm-deepseek', config: { maxTokens: 1500 } }])
  const { stdout, status } = await dsh.run(['--profile', 'headless', prompt], { DEEPSEEK_BASE_URL: url })
  const events = existsSync(logPath) ? readRecords(logPath) : []
  const resumes = events.filter(({ kind }) => kind === 'cut' || kind === 'unanswered')
  const stopped = events.some(({ kind }) => kind === 'stopped')
  const ending = stopped ? 'stopped' : status === 0 ? 'by itself' : 'out of tokens'
  return { prompt, looped: resumes.length > 0 || status !== 0, ending, resumes, answer: stdout }
}

/** @param {string} url A server, which takes the next prompt whenever it is free. */
async function serve(url) {
  const homes = new Map()
  try {
    for (const [build, tarball] of Object.entries(builds)) homes.set(build, await new Dsh(VERSION).install(tarball))
    for (const [at, prompt] of prompts) {
      for (const [build, dsh] of homes) {
        const result = { build, ...(await turn(dsh, prompt, join(dsh.folder, `${at}.jsonl`), url)) }
        console.error(JSON.stringify(result))
        turns.push(result)
      }
    }
  } finally {
    for (const dsh of homes.values()) dsh.remove()
  }
}

await Promise.all(urls.split(',').map(serve))
const endings = ['by itself', 'stopped', 'out of tokens']
table('Turns that were cut or ran out of tokens', [
  ['Build', 'Turns', ...endings],
  ...Object.keys(builds).map(build => {
    const looped = turns.filter(turn => turn.build === build && turn.looped)
    return [build, looped.length, ...endings.map(ending => looped.filter(turn => turn.ending === ending).length)]
  }),
])
