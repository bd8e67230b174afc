// Finds and loads this platform's binary.

import { createRequire } from 'node:module'
import { speaksChinese } from './console.js'

const require = createRequire(import.meta.url)

/** The platforms that have a package. */
export const PREBUILT = [
  'win32-x64-msvc',
  'win32-arm64-msvc',
  'darwin-x64',
  'darwin-arm64',
  'linux-x64-gnu',
  'linux-arm64-gnu',
  'linux-x64-musl',
]

/** @type {typeof import('./binding.js') | undefined} */
let binding

/**
 * The addon: the binary beside this file, or else the one in the platform's package.
 * @returns {typeof import('./binding.js')}
 */
export function native() {
  return (binding ??= load(platform()))
}

/** This platform, as napi-rs names it. */
export function platform() {
  const abi = process.platform === 'win32' ? '-msvc' : process.platform === 'linux' ? `-${libc()}` : ''
  return `${process.platform}-${process.arch}${abi}`
}

/** The C library that this process runs on. `process.report` knows too, but takes milliseconds. */
function libc() {
  try {
    // Importing `node:fs` would load its lazy parts.
    return /\/libc(\.so\.6|-2\.\d+\.so)/.test(require('node:fs').readFileSync('/proc/self/maps', 'utf8'))
      ? 'gnu'
      : 'musl'
  } catch {
    return 'gnu'
  }
}

/**
 * @param {string} platform
 * @returns {typeof import('./binding.js')}
 */
function load(platform) {
  const beside = optional(`./dsh-cot-guard.${platform}.node`)
  if (beside) return beside
  const { version } = require('../package.json')
  const name = `dsh-cot-guard-${platform}`
  // An upgrade from a mirror that lags can leave the binary of the version before.
  const packaged = optional(`${name}/package.json`)?.version === version && optional(name)
  if (packaged) return packaged
  throw new Error(missing(platform, version))
}

/** @param {string} id */
function optional(id) {
  try {
    return require(id)
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'MODULE_NOT_FOUND') throw error
  }
}

/**
 * @param {string} platform
 * @param {string} version
 */
function missing(platform, version) {
  const chinese = speaksChinese()
  if (!PREBUILT.includes(platform)) {
    return chinese
      ? `没有适用于 ${platform} 的预编译文件，请用 Rust 从源码安装`
      : `there is no prebuilt binary for ${platform}; install from source, with Rust`
  }
  const name = `dsh-cot-guard-${platform}@${version}`
  const offline = `dsh-cot-guard-${version}-offline.tgz`
  return chinese
    ? `缺少平台包 ${name}（镜像可能尚未同步）。请稍后卸载重装，或改装离线包 ${offline}`
    : `the package ${name} is not installed (a mirror may lag). Remove the plugin and add it again later, or add the offline tarball ${offline}`
}
