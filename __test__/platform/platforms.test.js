// The offline tarball of `npm run dist` on the platforms that can be emulated here.

import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { dist, offlineTarball } from '../../scripts/release/targets.js'
import { hostPackages, root, run } from '../../scripts/tools.js'
import { DONE, LOOP, TASK, assertCut } from '../install/user.js'
import { logText } from '../support/logs.js'
import { startModel } from '../support/model.js'
import { Arm64, Musl, PROJECT, Wine } from './machines.js'

const MACHINES = { 'win32-x64-msvc': Wine, 'linux-arm64-gnu': Arm64, 'linux-x64-musl': Musl }

// The `dsh` command is installed for this machine only, so the tests that start it are left out.
const CORE_TESTS = readdirSync(join(root, '__test__')).filter(
  name => name.endsWith('.test.js') && !/^(headless|web)\b/.test(name),
)
const WITHOUT_DSH = '--test-skip-pattern=DSH \\d'

function unpack(folder) {
  mkdirSync(folder, { recursive: true })
  run('tar', ['-xzf', join(dist, offlineTarball()), '-C', folder, '--strip-components=1'])
}

function succeeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stdout + stderr)
  return stdout
}

for (const [platform, Machine] of Object.entries(MACHINES)) {
  describe(platform, () => {
    let machine
    const node = async args => succeeded(await machine.node(args))
    before(() => {
      hostPackages()
      machine = new Machine()
      unpack(machine.project)
      for (const folder of ['__test__', 'benchmark', 'scripts', 'npm'])
        cpSync(join(root, folder), join(machine.project, folder), { recursive: true })
    })
    after(() => machine.remove())

    test('its own binary is the one that loads', async () => {
      const script =
        "import('./js/native.js').then(({ native }) => native() && console.log(Object.keys(require.cache).join('\\n')))"
      assert.equal((await node(['-e', script])).trim(), machine.path(`${PROJECT}/js/dsh-cot-guard.${platform}.node`))
    })

    for (const name of CORE_TESTS) {
      test(name, async t => {
        const report = await node(['--test-reporter=tap', WITHOUT_DSH, `__test__/${name}`])
        t.diagnostic(report.match(/^# pass [1-9]\d*/m)[0].slice(2))
      })
    }

    test('scan reads a compressed log below a folder with a space and Chinese in its name', async () => {
      const log = '会话 记录/--项目--/1/session.v4.jsonl.zstd'
      const file = join(machine.project, log)
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, logText(4, '会话一', [{ user: TASK, ...LOOP, ...DONE }]))
      await node([
        '-e',
        `fs.writeFileSync(process.argv[1], zlib.zstdCompressSync(fs.readFileSync(process.argv[1])))`,
        log,
      ])
      for (const path of [`${PROJECT}/会话 记录`, './会话 记录/', log]) {
        const found = JSON.parse(await node(['js/cli.js', 'scan', '--json', machine.path(path)]))
        assert.deepEqual([found.session, found.length], ['会话一', LOOP.reasoning.length])
      }
    })

    if (Machine !== Wine) return

    test("DeepSeek's dsh.exe cuts a loop after an install by hand, and scan and doctor read its home", async t => {
      const env = { DSH_HOME: machine.path(`${PROJECT}/.dsh`), DSH_TELEMETRY_DISABLED: '1', DEEPSEEK_API_KEY: 'unused' }
      const model = await startModel([LOOP, DONE])
      t.after(model.close)
      const dsh = args =>
        machine.run([machine.dsh('0.2.1-rc.2'), '--profile', 'headless', ...args], {
          env: { ...env, DEEPSEEK_BASE_URL: model.url },
          loopback: true,
        })
      succeeded(await dsh(['--dump-config']))
      const profile = join(machine.project, '.dsh', 'profiles', 'headless')
      unpack(join(profile, 'node_modules', 'dsh-cot-guard'))
      const manifest = JSON.parse(readFileSync(join(profile, 'package.json'), 'utf8'))
      manifest.dsh.profile.bundles.push('dsh-cot-guard')
      writeFileSync(join(profile, 'package.json'), JSON.stringify(manifest))
      assertCut({ ...(await dsh([TASK])), requests: model.requests })

      const command = async (...args) =>
        succeeded(
          await machine.node(
            [machine.path(`${PROJECT}/.dsh/profiles/headless/node_modules/dsh-cot-guard/js/cli.js`), ...args],
            { env },
          ),
        )
      assert.match(await command('scan'), /sessions 1, turns 1, steps 2\n +Cuts +1,/)
      await command('doctor', '--profile', 'headless')
    })
  })
}
