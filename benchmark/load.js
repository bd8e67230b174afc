// What loading the plugin costs: by itself in a new process, and in a whole run of DSH.

import { pathToFileURL } from 'node:url'
import { Dsh } from '../__test__/support/dsh.js'
import { hostPackages, root, run } from '../scripts/tools.js'
import { median, table, timeAll } from './measure.js'

const probe = `
  import { Context } from '@deepseek-ai/cordis'
  import { existsSync, readdirSync } from 'node:fs'
  const threads = () => (existsSync('/proc/self/task') ? readdirSync('/proc/self/task').length : NaN)
  const ctx = new Context()
  await ctx.plugin({ apply() {} })
  const before = threads()
  const start = performance.now()
  const { apply } = await import(${JSON.stringify(new URL('js/index.js', pathToFileURL(root)))})
  await ctx.plugin({ apply }, { sensitivity: 'low' })
  console.log(JSON.stringify([performance.now() - start, threads() - before]))`
const loads = Array.from({ length: 31 }, () =>
  JSON.parse(run(process.execPath, ['--input-type=module', '-e', probe], { cwd: hostPackages(), stdio: 'pipe' })),
)

const dsh = await new Dsh().install()
const turn = (/** @type {object[]} */ others) => () => dsh.turn('Hello.', [{ text: 'Hi.' }], { others })
const runs = await timeAll({ without: turn([{ id: 'cot-guard', disabled: true }]), with: turn([]) }, 21).finally(() =>
  dsh.remove(),
)

table('Loading', [
  ['What', 'Median'],
  ['Import and apply, ms', median(loads.map(([time]) => time))],
  ['Threads started', median(loads.map(([, threads]) => threads))],
  ['A headless turn without the plugin, ms', runs.without / 1e6],
  ['The same with it, ms', runs.with / 1e6],
])
