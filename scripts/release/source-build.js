// The `prepare` and `prepack` scripts: build this platform's binary for a tarball or a git install.

import { spawnSync } from 'node:child_process'
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { root, run } from '../tools.js'

const NO_RUST = `
dsh-cot-guard: this install builds from source, and Rust (cargo) is not on the PATH.
  Install Rust, or add a prebuilt package, which needs none: dsh-cot-guard from npm, or the offline tarball.
dsh-cot-guard：这种安装方式要从源码编译，但 PATH 中没有 Rust（cargo）。
  请安装 Rust，或改装无需 Rust 的预编译包：npm 上的 dsh-cot-guard，或离线包。
`

// A git install runs `npm install` in its clone. `npm ci` needs no binary, and npm 10 runs `prepare`
// even for `npm pack --ignore-scripts`.
if (process.env.npm_lifecycle_event === 'prepare' && process.env.npm_command !== 'install') process.exit()

if (spawnSync('cargo', ['--version']).status !== 0) {
  console.error(NO_RUST)
  process.exit(1)
}

// Every binary in js/ is packed, and one of another platform may be of older source.
const js = join(root, 'js')
for (const name of readdirSync(js).filter(name => name.endsWith('.node'))) rmSync(join(js, name))
run('npm', ['run', '--silent', 'build'])
