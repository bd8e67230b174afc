// Every install that needs no Rust, from a release's tarballs. The release is packed from this
// platform's binary, or from those in the folder that BINARIES names.

import assert from 'node:assert/strict'
import { once } from 'node:events'
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { platform } from '../../js/native.js'
import { packRelease } from '../../scripts/release/packages.js'
import { manifest } from '../../scripts/release/targets.js'
import { build, pack, root, run, toolchain } from '../../scripts/tools.js'
import { versions } from '../support/dsh.js'
import { ANSWER, FINDING } from '../support/texts.js'
import { startRegistry } from './registry.js'
import { DONE, TASK, User } from './user.js'

const NAME = manifest.name
const PLATFORM_PACKAGE = `${NAME}-${platform()}`
const [OLD, NEW] = ['1.0.0', '1.1.0']

const folder = mkdtempSync(join(tmpdir(), 'cot-guard-releases-'))
const releases = {}

before(async () => {
  if (!process.env.BINARIES) build()
  for (const version of [OLD, NEW])
    releases[version] = await packRelease(resolve(root, process.env.BINARIES ?? 'js'), folder, version)
})
after(() => rmSync(folder, { recursive: true, force: true }))

/** A user whose registry holds these tarballs. */
async function userOf(t, version, ...tarballs) {
  const registry = await startRegistry()
  t.after(() => registry.stop())
  registry.publish(...tarballs)
  return [new User(t, version, registry), registry]
}

const whole = ({ platforms, main }) => [...platforms, main]

/** Returns the lines that the plugin printed in a healthy turn. */
async function complaints(user, env, config) {
  const { stdout, stderr, status } = await user.turn(TASK, [DONE], { env, config })
  assert.deepEqual([stdout, status], [`${ANSWER}\n`, 0], stderr)
  return stderr.split('\n').filter(line => line.startsWith('[cot-guard]'))
}

/** Adds another plugin by a URL that then cannot be reached, as GitHub's often cannot. */
async function addFromServerThatStops(user) {
  writeFileSync(join(user.work, 'package.json'), JSON.stringify({ name: 'other-plugin', version: OLD }))
  const tarball = readFileSync(pack(user.folder, user.work))
  const server = createServer((_, response) => response.end(tarball))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  try {
    await user.plugin(['add', `http://127.0.0.1:${server.address().port}/other-plugin.tgz`])
  } finally {
    server.close()
    server.closeAllConnections()
  }
}

for (const version of versions) {
  describe(`DSH ${version}`, () => {
    test("DSH's plugin list gets a title, a description and an icon", { skip: version.startsWith('0.1') }, async t => {
      const user = new User(t, version)
      await user.plugin(['add', releases[NEW].offline])
      const probe = join(user.folder, 'probe.mjs')
      const print = `console.error(JSON.stringify(ctx.pluginPackages.metaOf('${NAME}', ctx.baseUrl)))`
      writeFileSync(probe, `export const inject = ['pluginPackages']; export function apply(ctx) { ${print} }`)
      const { stderr } = await user.turn(TASK, [DONE], { others: [{ insert: [{ id: 'probe', name: probe }] }] })
      const { title, description, icon, error } = JSON.parse(stderr.match(/^\{.*/m)[0])
      assert.deepEqual([title, error], [{ en: 'Loop guard', zh: '循环防护' }, undefined])
      assert.match(description.zh, /截断/)
      assert.match(icon, /^data:image\/svg\+xml;base64,/)
    })

    test('a logPath that blocks is reported, and DSH still exits', { skip: process.platform === 'win32' }, async t => {
      const user = new User(t, version)
      await user.plugin(['add', releases[NEW].offline])
      const logPath = join(user.folder, 'pipe')
      run('mkfifo', [logPath])
      assert.match((await complaints(user, {}, { logPath })).join(), /cannot write the event log/)
    })

    test('dsh plugin add, an upgrade, and a removal that leaves the profile and its sessions whole', async t => {
      const [user, registry] = await userOf(t, version, ...whole(releases[OLD]))
      await user.plugin(['add', NAME])
      const modules = join(user.profileFolder, 'node_modules')
      assert.deepEqual(
        readdirSync(modules).filter(name => !name.startsWith('.')),
        [NAME, PLATFORM_PACKAGE],
      )
      assert.deepEqual(
        readdirSync(join(modules, NAME, 'js')).filter(name => name.endsWith('.node')),
        [],
      )
      assert.deepEqual(
        [NAME, PLATFORM_PACKAGE].map(name => user.installed(name).scripts),
        [undefined, undefined],
      )
      await user.assertCutsLoop()
      await user.plugin(['exec', NAME, 'doctor', '--profile', user.profile])
      const sessions = join(user.home, 'sessions')
      const [id] = readdirSync(join(sessions, readdirSync(sessions)[0]))

      registry.publish(...whole(releases[NEW]))
      await user.plugin(['add', `${NAME}@${NEW}`])
      assert.deepEqual(
        [NAME, PLATFORM_PACKAGE].map(name => user.installed(name).version),
        [NEW, NEW],
      )
      await user.assertCutsLoop()

      await user.plugin(['remove', NAME])
      assert.deepEqual(
        [NAME, PLATFORM_PACKAGE].map(name => user.installed(name)),
        [undefined, undefined],
      )
      const reopen = { id: 'reopen', name: fileURLToPath(new URL('reopen.js', import.meta.url)), config: { id } }
      // The user's settings for the plugin are still in the patch.
      const { stdout, stderr, status } = await user.turn(TASK, [DONE], {
        config: { maxResumes: 2 },
        others: [{ insert: [reopen] }],
      })
      assert.deepEqual([stdout, status], [`${ANSWER}\n`, 0], stderr)
      assert.match(stderr, new RegExp(`^reopened: .*${FINDING}.*陷入了重复.*${ANSWER}`, 'm'))
    })

    test('npm install, linked into the profile', async t => {
      const [user, registry] = await userOf(t, version, ...whole(releases[OLD]))
      const options = { cwd: user.work, env: { ...toolchain().env, ...user.env } }
      run(
        'npm',
        [
          'install',
          NAME,
          '--prefix',
          user.work,
          '--registry',
          registry.url,
          '--cache',
          join(user.folder, 'npm'),
          '--no-audit',
          '--silent',
        ],
        options,
      )
      await user.plugin(['add', `./node_modules/${NAME}`])
      await user.assertCutsLoop()
      const report = run('npm', ['exec', '--offline', '--', NAME, 'scan', user.home], {
        ...options,
        env: { ...options.env, LC_ALL: 'C.UTF-8' },
        stdio: 'pipe',
      })
      assert.match(report, /sessions 1, turns 1/)
    })

    test('the offline tarball, with no registry, and an upgrade to the next', async t => {
      const [user, registry] = await userOf(t, version)
      await registry.stop()
      for (const release of [OLD, NEW]) {
        await user.plugin(['add', releases[release].offline])
        assert.equal(user.installed(NAME).version, release)
        await user.assertCutsLoop()
      }
    })

    test('a mirror without the platform package: the message names it and the offline tarball, which works', async t => {
      const [user] = await userOf(t, version, releases[OLD].main)
      await user.plugin(['add', NAME])
      for (const [LC_ALL, words] of [
        ['en_US.UTF-8', 'is not installed'],
        ['zh_CN.UTF-8', '缺少平台包'],
      ]) {
        const [line, ...others] = await complaints(user, { LC_ALL })
        for (const part of [words, `${PLATFORM_PACKAGE}@${OLD}`, basename(releases[OLD].offline)])
          assert.ok(line.includes(part), line)
        assert.deepEqual(others, [])
      }
      await user.plugin(['add', releases[OLD].offline])
      await user.assertCutsLoop()
    })

    test('an upgrade from a mirror that lags is reported, and mended by adding the plugin again later', async t => {
      const [user, registry] = await userOf(t, version, ...whole(releases[OLD]))
      await user.plugin(['add', NAME])
      registry.publish(releases[NEW].main)
      await user.plugin(['add', `${NAME}@${NEW}`])
      assert.ok((await complaints(user))[0].includes(`${PLATFORM_PACKAGE}@${NEW}`))

      registry.publish(...releases[NEW].platforms)
      await user.plugin(['remove', NAME])
      await user.plugin(['add', `${NAME}@${NEW}`])
      await user.assertCutsLoop()
    })

    test('an unreachable URL in the profile fails dsh plugin add, and the manual way in works', async t => {
      const [user] = await userOf(t, version, ...whole(releases[OLD]))
      await addFromServerThatStops(user)
      for (const spec of [NAME, releases[OLD].offline])
        assert.match(await user.plugin(['add', spec], { expected: 1 }), /fetch failed/)

      const tarball = basename(releases[OLD].offline)
      copyFileSync(releases[OLD].offline, join(user.profileFolder, tarball))
      mkdirSync(join(user.profileFolder, 'node_modules', NAME), { recursive: true })
      run('tar', ['-xzf', tarball, '-C', `node_modules/${NAME}`, '--strip-components=1'], { cwd: user.profileFolder })
      user.editManifest(profile => {
        profile.dependencies[NAME] = `file:${tarball}`
        profile.dsh.profile.bundles.push(NAME)
      })
      await user.assertCutsLoop()
      run(process.execPath, [`node_modules/${NAME}/js/cli.js`, 'doctor', '--profile', user.profile], {
        cwd: user.profileFolder,
        env: { ...process.env, DSH_HOME: user.home },
        stdio: 'pipe',
      })

      // pnpm's next run keeps what was put there by hand.
      await user.plugin(['remove', 'other-plugin'])
      await user.assertCutsLoop()
    })

    test("the provider's maxTokens can be lowered in the profile's patch", async t => {
      const user = new User(t, version)
      await user.plugin(['add', releases[OLD].offline])
      const { requests } = await user.turn(TASK, [DONE], {
        others: [{ id: 'llm-deepseek', config: { maxTokens: 128000 } }],
      })
      assert.equal(requests[0].body.max_tokens, 128000)
    })
  })
}
