// The real `dsh` command in a home of its own.

import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { NPM_HOST, dshCommand, pack, toolchain } from '../../scripts/tools.js'
import { startModel } from './model.js'

export const versions = (process.env.DSH_VERSIONS ?? NPM_HOST).split(',')

export class Dsh {
  constructor(version = NPM_HOST, profile = 'headless') {
    this.version = version
    this.profile = profile
    this.folder = mkdtempSync(join(tmpdir(), 'cot-guard-'))
    this.home = join(this.folder, 'home')
    this.work = join(this.folder, 'work')
    this.profileFolder = join(this.home, 'profiles', profile)
    mkdirSync(this.work)
  }

  spawn(args, env) {
    const [program, ...first] = dshCommand(this.version)
    // No request may leave the machine, so the model's address is a closed port until one is given.
    const own = {
      DSH_HOME: this.home,
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'unused',
      DEEPSEEK_BASE_URL: 'http://127.0.0.1:9',
    }
    const neutral = { LC_ALL: 'C.UTF-8', DSH_COT_GUARD: undefined }
    return spawn(program, [...first, ...args], {
      cwd: this.work,
      env: { ...toolchain().env, ...own, ...neutral, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    })
  }

  async run(args, env) {
    const child = this.spawn(args, env)
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
    return { stdout, stderr, status }
  }

  /** `dsh plugin add`, by default of the plugin as it was last built. */
  async install(spec = pack(this.folder), env) {
    const { status, stdout, stderr } = await this.run(['plugin', '--profile', this.profile, 'add', spec], env)
    if (status !== 0) throw new Error(`dsh plugin add failed:\n${stdout}${stderr}`)
    this.configure()
    return this
  }

  /** Writes the profile's patch: our settings, and any other entries. */
  configure(config, others = []) {
    // 0.1.5 boots only without its title plugin.
    const needed = this.version.startsWith('0.1.5') ? [{ id: 'session-title-llm', disabled: true }] : []
    const entries = [...needed, ...(config ? [{ id: 'cot-guard', config }] : []), ...others]
    writeFileSync(join(this.profileFolder, 'cordis.patch.yml'), JSON.stringify(entries))
  }

  /** One headless turn against a scripted model (see `startModel`). `others` may be a function of its address. */
  async turn(task, script, { config, others, env, args = [] } = {}) {
    const model = await startModel(script)
    this.configure(config, typeof others === 'function' ? others(model.url) : others)
    try {
      const result = await this.run(['--profile', this.profile, ...args, task], {
        DEEPSEEK_BASE_URL: model.url,
        ...env,
      })
      return { ...result, requests: model.requests }
    } finally {
      model.close()
    }
  }

  /** Types `lines`, which may be commands, into one session (see `probe.js`). */
  async converse(lines, script, { resume, others = [], ...options } = {}) {
    const probe = { insert: [{ id: 'probe', name: join(import.meta.dirname, 'probe.js'), config: { lines, resume } }] }
    const { stderr, requests } = await this.turn('Wait for the probe.', script, {
      ...options,
      others: [...others, probe],
    })
    const [, json] = stderr.match(/^probe: (.*)$/m) ?? assert.fail(stderr)
    return { ...JSON.parse(json), requests }
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true })
  }
}
