// Finding the binary, in the layouts that an install can leave.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { PREBUILT, platform } from '../js/native.js'
import { root } from '../scripts/tools.js'

const manifestIn = (...path) => JSON.parse(readFileSync(join(root, ...path, 'package.json'), 'utf8'))
const { version, napi } = manifestIn()
const NAME = `dsh-cot-guard-${platform()}`

/** Loads the addon from a copy that has no binary of its own, and returns what happened. */
function load(t, { packaged, LC_ALL = 'en_US.UTF-8', prelude = '' }) {
  const cwd = mkdtempSync(join(tmpdir(), 'cot-guard-native-'))
  t.after(() => rmSync(cwd, { recursive: true, force: true }))
  mkdirSync(join(cwd, 'js'))
  for (const file of ['package.json', 'js/native.js', 'js/console.js']) copyFileSync(join(root, file), join(cwd, file))
  if (packaged) {
    const folder = join(cwd, 'node_modules', NAME)
    const manifest = { ...manifestIn('npm', platform()), version: packaged }
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest))
    copyFileSync(join(root, 'js', manifest.main), join(folder, manifest.main))
  }
  const script = `${prelude}; import('./js/native.js').then(({ native }) => typeof native().Plugin).catch(error => error.message).then(console.log)`
  return spawnSync(process.execPath, ['-e', script], {
    cwd,
    env: { ...process.env, LC_ALL },
    encoding: 'utf8',
  }).stdout.trim()
}

test('the loader, the build targets and npm/ name the same platforms, at this version', () => {
  assert.deepEqual(readdirSync(join(root, 'npm')).toSorted(), PREBUILT.toSorted())
  assert.equal(napi.targets.length, PREBUILT.length)
  for (const name of PREBUILT) assert.equal(manifestIn('npm', name).version, version)
})

test("the binary is loaded from the platform's package", t => {
  assert.equal(load(t, { packaged: version }), 'function')
})

test('a platform package that is missing, or of another version, is named with the offline tarball', t => {
  const names = `${NAME}@${version}.*dsh-cot-guard-${version}-offline\\.tgz$`
  assert.match(load(t, {}), new RegExp(`^the package ${names}`))
  assert.match(load(t, { packaged: '0.0.1', LC_ALL: 'zh_CN.UTF-8' }), new RegExp(`^缺少平台包 ${names}`))
})

test('a platform that has no package is sent to the source', t => {
  assert.match(
    load(t, { prelude: "Object.defineProperty(process, 'arch', { value: 'riscv64' })" }),
    /^there is no prebuilt binary for \w+-riscv64.*from source/,
  )
})
