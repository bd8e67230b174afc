// What a release is made of, and where it is put.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseTriple } from '@napi-rs/cli'
import { root } from '../tools.js'

export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

export const dist = join(root, 'dist')
export const binaries = join(dist, 'binaries')

export const TARGETS = /** @type {string[]} */ (manifest.napi.targets).map(triple => {
  const platform = parseTriple(triple).platformArchABI
  return { triple, platform, file: `${manifest.napi.binaryName}.${platform}.node` }
})

/** @param {string} version */
export const offlineTarball = (version = manifest.version) => `${manifest.name}-${version}-offline.tgz`
