// Finds and loads this platform's binary.

import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)

/** Telling glibc from musl is slower than trying both. */
const ABIS = /** @type {Record<string, string[]>} */ ({ win32: ['-msvc'], linux: ['-gnu', '-musl'] })

/** @type {typeof import('./binding.js') | undefined} */
let binding

/**
 * The addon: the binary beside this file, or else the one in the platform's package.
 * @returns {typeof import('./binding.js')}
 */
export function native() {
  return (binding ??= load())
}

/** @returns {typeof import('./binding.js')} */
function load() {
  const platforms = (ABIS[process.platform] ?? ['']).map(abi => `${process.platform}-${process.arch}${abi}`)
  const places = [...platforms.map(p => `./dsh-cot-guard.${p}.node`), ...platforms.map(p => `dsh-cot-guard-${p}`)]
  let broken
  for (const place of places) {
    try {
      return require(place)
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'MODULE_NOT_FOUND') broken ??= error
    }
  }
  throw broken ?? new Error(`the package dsh-cot-guard-${platforms[0]} is not installed`)
}
