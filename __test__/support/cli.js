// The `dsh-cot-guard` command, run as a user runs it.

import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { root } from '../../scripts/tools.js'

export const BIN = join(root, 'js', 'cli.js')

/** Its status and output. With `--json`, `records` has the lines parsed. */
export function cli(args, { env, bin = BIN, ...options } = {}) {
  const neutral = {
    LC_ALL: 'C.UTF-8',
    DSH_HOME: join(tmpdir(), 'cot-guard-no-home'),
    DSH_COT_GUARD: undefined,
    NO_COLOR: undefined,
    CLICOLOR_FORCE: undefined,
  }
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], {
    encoding: 'utf8',
    env: { ...process.env, ...neutral, ...env },
    ...options,
  })
  const records = args.includes('--json')
    ? stdout
        .split('\n')
        .filter(Boolean)
        .map(line => JSON.parse(line))
    : undefined
  return { status, stdout, stderr, records }
}

/** A folder with these files, removed after test `t`. */
export function folderWith(t, files) {
  const folder = mkdtempSync(join(tmpdir(), 'cot-guard-'))
  t.after(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content)
  }
  return folder
}

/** Every file below `folder` with its bytes, less the packages. */
export function snapshot(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap(entry => {
    const path = join(folder, entry.name)
    if (entry.name === 'node_modules') return []
    return entry.isDirectory() ? snapshot(path) : [[path, readFileSync(path)]]
  })
}
