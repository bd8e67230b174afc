// The installs that build from source, from a clone of the last commit.

import assert from 'node:assert/strict'
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { platform } from '../../js/native.js'
import { root, run, toolchain } from '../../scripts/tools.js'
import { versions } from '../support/dsh.js'
import { User } from './user.js'

// The tests share their compiled dependencies.
const withRust = { PATH: toolchain().env.PATH, CARGO_TARGET_DIR: join(root, 'target', 'source-install') }
const output = { stdio: ['ignore', 'pipe', 2] }

function clone(user) {
  const folder = join(user.folder, 'dsh-cot-guard')
  run('git', ['-c', 'advice.detachedHead=false', 'clone', '--quiet', root, folder])
  return folder
}

test("a git URL asks for pnpm's approval, then for Rust, and then builds", async t => {
  const user = new User(t, versions.at(-1))
  const add = ['add', `git+${pathToFileURL(clone(user))}`]

  const refusal = await user.plugin(add, { expected: 1 })
  const [approval] = refusal.match(/^allowBuilds:\n {2}dsh-cot-guard@.*: true$/m)
  appendFileSync(join(user.profileFolder, 'pnpm-workspace.yaml'), `${approval}\n`)

  const failure = await user.plugin(add, { expected: 1 })
  assert.match(failure, /Rust \(cargo\) is not on the PATH[^]*offline tarball[^]*PATH 中没有 Rust/)

  await user.plugin(add, { env: withRust })
  await user.assertCutsLoop()
})

test("npm ci and npm pack give a tarball with this platform's binary alone", async t => {
  const user = new User(t, versions.at(-1))
  const options = { cwd: clone(user), env: { ...process.env, ...withRust } }
  writeFileSync(join(options.cwd, 'js', 'dsh-cot-guard.freebsd-x64.node'), 'left by an earlier build')
  run('npm', ['ci', '--loglevel=error'], options)
  const tarball = run('npm', ['pack', '--silent'], { ...options, ...output })
    .trim()
    .split('\n')
    .at(-1)
  assert.deepEqual(run('tar', ['-tzf', tarball], { ...options, ...output }).match(/[^/]+\.node$/gm), [
    `dsh-cot-guard.${platform()}.node`,
  ])

  await user.plugin(['add', join(options.cwd, tarball)])
  assert.equal(user.installed('dsh-cot-guard').optionalDependencies, undefined)
  await user.assertCutsLoop()
})
