// `npm run dist:pack`: checks the seven binaries in dist/binaries, and packs a release into dist.

import { readdirSync, rmSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { root } from '../tools.js'
import { packRelease } from './packages.js'
import { TARGETS, binaries, dist } from './targets.js'

/** The offline tarball holds all seven, and is passed around by hand. */
const MAX_BINARY_BYTES = 6_000_000

const files = TARGETS.map(({ file }) => join(binaries, file))
for (const file of files) {
  const size = statSync(file, { throwIfNoEntry: false })?.size
  if (!size) throw new Error(`${file} is missing: run npm run dist:build`)
  if (size >= MAX_BINARY_BYTES) throw new Error(`${file} has ${size} bytes, and must stay under ${MAX_BINARY_BYTES}`)
}

for (const name of readdirSync(dist).filter(name => name.endsWith('.tgz'))) rmSync(join(dist, name))
const { platforms, main, offline } = await packRelease(binaries, dist)
for (const file of [...files, ...platforms, main, offline]) {
  console.log(`${(statSync(file).size / 1e6).toFixed(2).padStart(6)} MB  ${relative(root, file)}`)
}
