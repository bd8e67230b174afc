// Turns binaries into tarballs. The work is done on a copy, so the checkout never names the
// platform packages as dependencies: `npm ci` and `npm pack` must work before they are published.

import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { NapiCli } from '@napi-rs/cli'
import { pack, root, run } from '../tools.js'
import { TARGETS, manifest, offlineTarball } from './targets.js'

/**
 * Packs the binaries found in `from` into `to`, and returns the tarballs' paths.
 * @param {string} from
 * @param {string} to
 * @param {string} version
 */
export async function packRelease(from, to, version = manifest.version) {
  const targets = TARGETS.filter(({ file }) => existsSync(join(from, file)))
  const temporary = mkdtempSync(join(tmpdir(), 'cot-guard-release-'))
  try {
    const cwd = stage(temporary, version, targets)
    mkdirSync(to, { recursive: true })

    for (const { file } of targets) cpSync(join(from, file), join(cwd, 'js', file))
    const offline = join(to, offlineTarball(version))
    renameSync(pack(to, cwd), offline)

    for (const { file, platform } of targets) renameSync(join(cwd, 'js', file), join(cwd, 'npm', platform, file))
    await new NapiCli().prePublish({ cwd, tagStyle: 'npm', ghRelease: false, skipOptionalPublish: true })
    const platforms = targets.map(({ platform }) => pack(to, join(cwd, 'npm', platform)))
    return { offline, platforms, main: pack(to, cwd) }
  } finally {
    rmSync(temporary, { recursive: true, force: true })
  }
}

/**
 * Copies what `npm pack` would take, less any binary and any script, and the platforms' folders.
 * @param {string} folder
 * @param {string} version
 * @param {typeof TARGETS} targets
 */
function stage(folder, version, targets) {
  run('tar', ['-xzf', basename(pack(folder)), '--exclude=*.node'], { cwd: folder })
  const staged = join(folder, 'package')
  const path = join(staged, 'package.json')
  const { scripts: _scripts, devDependencies: _tools, ...kept } = JSON.parse(readFileSync(path, 'utf8'))
  const napi = { ...kept.napi, targets: targets.map(({ triple }) => triple) }
  writeFileSync(path, `${JSON.stringify({ ...kept, version, napi }, null, 2)}\n`)
  for (const { platform } of targets) {
    cpSync(join(root, 'npm', platform), join(staged, 'npm', platform), { recursive: true })
    cpSync(join(root, 'LICENSE'), join(staged, 'npm', platform, 'LICENSE'))
  }
  return staged
}
