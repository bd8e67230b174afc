// DSH as a user has it: no Rust, an empty pnpm store, and a registry of the test's choosing.

import assert from 'node:assert/strict'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { toolchain } from '../../scripts/tools.js'
import { Dsh } from '../support/dsh.js'
import { ANSWER, THOUGHT, chant } from '../support/texts.js'

export const TASK = '修一下超卖的问题。'
export const LOOP = { reasoning: THOUGHT + chant() }
export const DONE = { text: ANSWER }

function pathWithoutRust() {
  const [key, path] = Object.entries(toolchain().env).find(([name]) => name.toUpperCase() === 'PATH')
  const hasRust = folder => ['cargo', 'cargo.exe', 'rustc', 'rustc.exe'].some(name => existsSync(join(folder, name)))
  return {
    [key]: path
      .split(delimiter)
      .filter(folder => !hasRust(folder))
      .join(delimiter),
  }
}

export class User extends Dsh {
  /** A home that is removed when the test `t` ends. */
  constructor(t, version, registry) {
    super(version)
    t.after(() => this.remove())
    this.env = {
      ...pathWithoutRust(),
      pnpm_config_store_dir: join(this.folder, 'store'),
      pnpm_config_cache_dir: join(this.folder, 'cache'),
      pnpm_config_fetch_retries: '0',
      pnpm_config_update_notifier: 'false',
      ...(registry && { pnpm_config_registry: registry.url }),
    }
  }

  spawn(args, env) {
    return super.spawn(args, { ...this.env, ...env })
  }

  /** `dsh plugin …`, which must end with the status `expected`. Returns all that it printed. */
  async plugin(args, { expected = 0, env } = {}) {
    const { status, stdout, stderr } = await this.run(['plugin', '--profile', this.profile, ...args], env)
    assert.equal(status, expected, stdout + stderr)
    return stdout + stderr
  }

  /** The manifest of an installed package, if it is there. */
  installed(name) {
    const path = join(this.profileFolder, 'node_modules', name, 'package.json')
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined
  }

  editManifest(edit) {
    const path = join(this.profileFolder, 'package.json')
    const manifest = JSON.parse(readFileSync(path, 'utf8'))
    edit(manifest)
    writeFileSync(path, JSON.stringify(manifest, null, 2))
  }

  async assertCutsLoop(options) {
    assertCut(await this.turn(TASK, [LOOP, DONE], options))
  }
}

/** A turn that played `[LOOP, DONE]` lost its loop and reached its answer. */
export function assertCut({ stdout, stderr, status, requests }) {
  assert.deepEqual([stdout, status, requests.length], [`${ANSWER}\n`, 0, 2], stderr.slice(0, 500))
  const { reasoning } = requests[1].messages.at(-2)
  assert.ok(reasoning.startsWith(THOUGHT.trimEnd()) && !reasoning.includes('（写）'), stderr.slice(0, 500))
}
