// `npm run bench [-- CORPUS.jsonl[.gz]]`: every speed figure, each part in a process of its own.

import { cpus } from 'node:os'
import { join } from 'node:path'
import { build, run, toolchain } from '../scripts/tools.js'

build()
const { node, env } = toolchain()
console.log(`${cpus().length} cores of ${cpus()[0].model}, ${process.platform} ${process.arch}, Node 24`)
for (const part of ['stream', 'core', 'steps', 'load', 'memory', 'check', 'scan']) {
  const corpus = part === 'scan' ? [] : process.argv.slice(2)
  run(node, ['--expose-gc', join('benchmark', `${part}.js`), ...corpus], { stdio: 'inherit', env })
}
