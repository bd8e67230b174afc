// Brings what the tests, the demo and the benchmark need into `.cache`, on first use.

import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))
const windows = process.platform === 'win32'

/** The DSH versions that we run. Those with a wheel are DeepSeek's single-file builds, and need pip. */
export const HOSTS = /** @type {Record<string, { wheel?: string }>} */ ({
  '0.1.0-rc.8': {},
  '0.1.5-rc.1': { wheel: '0.1.5rc1' },
  '0.2.1-rc.2': { wheel: '0.2.1rc2' },
})
export const NPM_HOST = '0.1.0-rc.8'

/**
 * Runs a command to its end, with its output on standard error, and throws if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  // npm is a batch file on Windows, so it is started through its script.
  const npm = command === 'npm' && process.env.npm_execpath
  const [file, ...rest] = npm ? [process.execPath, npm, ...args] : [command, ...args]
  const result = spawnSync(file, rest, { cwd: root, stdio: ['ignore', 2, 2], ...options })
  if (result.status !== 0) throw result.error ?? new Error(`failed: ${command} ${args.join(' ')}`)
  return String(result.stdout ?? '')
}

/**
 * The folder `name` in the cache, filled by `fill` unless that was done before.
 * @param {string} name
 * @param {(folder: string) => void} fill
 */
export function cached(name, fill) {
  const folder = join(root, '.cache', name)
  const done = join(folder, '.complete')
  if (!existsSync(done)) {
    console.error(`Installing ${name}…`)
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(folder, { recursive: true })
    fill(folder)
    writeFileSync(done, '')
  }
  return folder
}

/** Node 24 and pnpm, which DSH needs, and an environment that has them on its PATH. */
export function toolchain() {
  const folder = cached('node-24', folder => {
    const dependencies = { node: '24', pnpm: '11' }
    writeFileSync(
      join(folder, 'package.json'),
      JSON.stringify({ private: true, dependencies, allowScripts: { node: true } }),
    )
    run('npm', ['install', '--prefix', folder, '--loglevel=error'], { cwd: folder })
  })
  const modules = join(folder, 'node_modules')
  const node = join(modules, 'node', 'bin', windows ? 'node.exe' : 'node')
  const pathKey = Object.keys(process.env).find(key => key.toUpperCase() === 'PATH') ?? 'PATH'
  const path = [dirname(node), join(modules, '.bin'), process.env[pathKey]].join(delimiter)
  return { node, pnpm: join(modules, 'pnpm', 'bin', 'pnpm.mjs'), env: { ...process.env, [pathKey]: path } }
}

/** The folder in which DSH's packages can be imported. */
export function hostPackages() {
  return cached(`dsh-${NPM_HOST}`, folder => {
    const { node, pnpm, env } = toolchain()
    cpSync(join(root, '__test__', 'support', 'host'), folder, { recursive: true })
    run(node, [pnpm, 'install', '--reporter=append-only', '--loglevel=error'], { cwd: folder, env })
  })
}

/**
 * The command that starts `dsh` of a version in HOSTS.
 * @param {string} version
 */
export function dshCommand(version) {
  const { wheel } = HOSTS[version]
  if (!wheel) return [toolchain().node, join(hostPackages(), 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')]
  const folder = cached(`dsh-${version}`, folder => {
    const python = windows ? 'python' : 'python3'
    run(python, [
      '-m',
      'pip',
      'install',
      '--quiet',
      '--no-deps',
      '--target',
      folder,
      `deepseek-harness-runtime-bin==${wheel}`,
    ])
  })
  const runtime = join(folder, 'deepseek_harness_runtime', 'runtime')
  // Its helpers have the same name with a suffix, so it is the shortest.
  const [program] = readdirSync(runtime)
    .filter(name => name.startsWith('deepseek-harness'))
    .toSorted((a, b) => a.length - b.length)
  return [join(runtime, program)]
}

/** Builds the addon, in a fresh clone too. */
export function build() {
  if (!existsSync(join(root, 'node_modules'))) run('npm', ['ci', '--ignore-scripts', '--loglevel=error'])
  run('npm', ['run', '--silent', 'build'])
}

/**
 * Packs the plugin as it was last built, or the package in `cwd`, and returns the tarball's path.
 * @param {string} folder
 */
export function pack(folder, cwd = root) {
  const args = ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder]
  return join(
    folder,
    run('npm', args, { cwd, stdio: ['ignore', 'pipe', 2] })
      .trim()
      .split('\n')
      .pop() ?? '',
  )
}
