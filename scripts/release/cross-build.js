// `npm run dist:build [-- PLATFORM…]`: builds the binaries on one Linux x64 machine, into dist/binaries.
// Needs micromamba and pip, which bring the rest into `.cache`.

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { cached, root, run } from '../tools.js'
import { TARGETS, binaries, manifest } from './targets.js'

/** The `rust-version` of Cargo.toml, so this also proves that the crate builds with it. */
const RUST = '1.94.0'
const ZIG = '0.17.1'
const ZIGBUILD = '0.24.1'
const OLDEST_GLIBC = '2.17'
const EMPTY_ARCHIVE = '!<arch>\n'

/** conda-forge has the standard library of these. For the others it is built from source. */
const WITH_STD = TARGETS.map(({ triple }) => triple).filter(triple => /-(gnu|darwin)$/.test(triple))

const wanted = process.argv.slice(2)
const unknown = wanted.find(name => !TARGETS.some(({ platform }) => platform === name))
if (unknown)
  throw new Error(`unknown platform ${unknown}: choose from ${TARGETS.map(({ platform }) => platform).join(', ')}`)

const tools = cached(`cross-rust-${RUST}-zig-${ZIG}`, folder => {
  const packages = ['rust', 'rust-src', ...WITH_STD.map(triple => `rust-std-${triple}`)].map(name => `${name}=${RUST}`)
  run('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--no-deps',
    '--channel',
    'conda-forge',
    '--prefix',
    join(folder, 'rust'),
    ...packages,
  ])
  run('python3', [
    '-m',
    'pip',
    'install',
    '--quiet',
    '--target',
    join(folder, 'zig'),
    `ziglang==${ZIG}`,
    `cargo-zigbuild==${ZIGBUILD}`,
  ])

  // napi-build insists on these for a GNU-style Windows target. The addon finds Node's symbols at run time.
  mkdirSync(join(folder, 'libnode'))
  for (const name of ['libnode.dll', 'libnode.a', 'libnode.dll.a'])
    writeFileSync(join(folder, 'libnode', name), EMPTY_ARCHIVE)

  // Apple's SDK is not free to copy. Zig's list of libSystem's symbols is all that the linker needs of it.
  const libraries = join(folder, 'MacOSX.sdk', 'usr', 'lib')
  mkdirSync(libraries, { recursive: true })
  // It lists an architecture that this linker does not know, and lacks plain arm64.
  const symbols = readFileSync(
    join(folder, 'zig', 'ziglang', 'lib', 'libc', 'darwin', 'libSystem.tbd'),
    'utf8',
  ).replaceAll('arm64e.x1-', 'arm64-')
  for (const name of ['System', 'c', 'm', 'iconv']) writeFileSync(join(libraries, `lib${name}.tbd`), symbols)
})

/**
 * How a target is built: `cargoTarget` is what is really compiled for, `options` go to cargo and `flags` to rustc.
 * @param {string} triple
 * @returns {{ command: string, cargoTarget: string, suffix?: string, library: string, flags?: string[], options?: string[] }}
 */
function recipe(triple) {
  const name = manifest.napi.binaryName.replaceAll('-', '_')
  // Microsoft's libraries are not free to copy either. N-API is C, so Node loads a MinGW addon all the same.
  if (triple.endsWith('-msvc'))
    return { command: 'zigbuild', cargoTarget: triple.replace(/msvc$/, 'gnullvm'), library: `${name}.dll` }
  // Zig's own linker would ask for macOS 15.
  if (triple.endsWith('-darwin')) {
    const library = `lib${name}.dylib`
    const options = ['--config', `target.${triple}.linker="rust-lld"`]
    return {
      command: 'build',
      cargoTarget: triple,
      library,
      options,
      flags: [`-Clink-args=-install_name @rpath/${library}`],
    }
  }
  const linux = { command: 'zigbuild', cargoTarget: triple, library: `lib${name}.so` }
  return triple.endsWith('-musl')
    ? { ...linux, flags: ['-Ctarget-feature=-crt-static'] }
    : { ...linux, suffix: `.${OLDEST_GLIBC}` }
}

/** @param {typeof TARGETS[number]} target */
function crossBuild({ triple, platform, file }) {
  console.error(`Building ${platform}…`)
  const { command, cargoTarget, suffix = '', library, flags = [], options = [] } = recipe(triple)
  const std = WITH_STD.includes(triple) ? [] : ['-Zbuild-std=std,panic_unwind']
  const output = join(root, 'target', 'cross')
  // Panic messages hold source paths, which would name the builder's folders.
  const remapped = [process.env.CARGO_HOME ?? join(homedir(), '.cargo'), tools].map(
    folder => `--remap-path-prefix=${folder}=`,
  )
  rmSync(join(binaries, file), { force: true })
  run('cargo', [command, '--release', '--locked', '--quiet', '--target', cargoTarget + suffix, ...options, ...std], {
    env: {
      ...process.env,
      PATH: [join(tools, 'rust', 'bin'), join(tools, 'zig', 'bin'), process.env.PATH].join(delimiter),
      CARGO_TARGET_DIR: output,
      CARGO_ENCODED_RUSTFLAGS: [...flags, ...remapped].join('\x1f'),
      CARGO_ZIGBUILD_ZIG_PATH: join(tools, 'zig', 'ziglang', 'zig'),
      LIBNODE_PATH: join(tools, 'libnode'),
      SDKROOT: join(tools, 'MacOSX.sdk'),
      // Set for every target, as a change would rebuild the macros that they share.
      RUSTC_BOOTSTRAP: '1',
    },
  })
  copyFileSync(join(output, cargoTarget, 'release', library), join(binaries, file))
}

mkdirSync(binaries, { recursive: true })
TARGETS.filter(({ platform }) => wanted.length === 0 || wanted.includes(platform)).forEach(crossBuild)
