// `npm test`: the Rust tests, then the JS tests on the DSH from npm. With `--all`, also on the two
// single-file builds (needs pip) and in a browser (needs Chromium). With `--built`, on the binary that
// is in js/ already.

import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { HOSTS, NPM_HOST, build, dshCommand, root, run, toolchain } from './tools.js'

const all = process.argv.includes('--all')
const versions = all ? Object.keys(HOSTS) : [NPM_HOST]

run('cargo', ['test', '--locked', '--quiet'], { stdio: 'inherit' })
if (!process.argv.includes('--built')) build()
versions.forEach(dshCommand)

const { node, env } = toolchain()
const files = readdirSync(join(root, '__test__')).filter(
  name => name.endsWith('.test.js') && (all || !name.startsWith('web')),
)
run(
  node,
  [
    '--test',
    '--test-concurrency=2',
    '--test-timeout=600000',
    '--test-reporter=spec',
    ...files.map(name => join('__test__', name)),
  ],
  {
    stdio: 'inherit',
    env: { ...env, DSH_VERSIONS: versions.join(',') },
  },
)
