// `doctor` on profiles that the real hosts made.

import assert from 'node:assert/strict'
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join, sep } from 'node:path'
import { after, before, suite, test } from 'node:test'
import { native } from '../js/native.js'
import { root } from '../scripts/tools.js'
import { cli, folderWith, snapshot } from './support/cli.js'
import { Dsh, versions } from './support/dsh.js'
import { ANSWER } from './support/texts.js'

const ours = config => `- id: cot-guard\n  config: ${config}\n`
const PATCH = 'profiles/headless/cordis.patch.yml'
const MANIFEST = 'profiles/headless/package.json'

for (const version of versions) {
  suite(`doctor on DSH ${version}`, () => {
    const dsh = new Dsh(version)
    let created
    before(async () => {
      await dsh.run(['--profile', 'headless', '--dump-config'])
      created = readFileSync(join(dsh.home, PATCH), 'utf8')
      await dsh.install()
    })
    after(() => dsh.remove())

    /** Runs `act` while the home has these files, or lacks those that are null. */
    async function withFiles(files, act) {
      const write = ([name, content]) => {
        mkdirSync(dirname(join(dsh.home, name)), { recursive: true })
        // pnpm links a package's files to its store, which must stay as it is.
        rmSync(join(dsh.home, name), { force: true })
        if (content !== null) writeFileSync(join(dsh.home, name), content)
      }
      const read = name => (existsSync(join(dsh.home, name)) ? readFileSync(join(dsh.home, name)) : null)
      const old = Object.keys(files).map(name => [name, read(name)])
      Object.entries(files).forEach(write)
      try {
        return await act()
      } finally {
        old.forEach(write)
      }
    }
    const run = env => cli(['doctor', '--profile', 'headless'], { env: { DSH_HOME: dsh.home, ...env } })
    const doctor = (files, env) => withFiles(files, () => run(env))
    const manifestWith = change => {
      const manifest = JSON.parse(readFileSync(join(dsh.home, MANIFEST), 'utf8'))
      manifest.dsh.profile.bundles = change(manifest.dsh.profile.bundles)
      return JSON.stringify(manifest)
    }

    test('a good install passes, and nothing changes', () => {
      const files = snapshot(dsh.home)
      const { status, stdout } = cli(['doctor'], { env: { DSH_HOME: dsh.home } })
      assert.equal(status, 0, stdout)
      assert.match(
        stdout,
        /binary.*\n.*Node v[^]*bundles\n.*resolves.*\n.*valid.*\n.*maxTokens.*\n.*No other.*\n.*loop is cut/,
      )
      assert.match(run({ LC_ALL: 'zh_CN' }).stdout, /^通过[^]*没有发现问题/)
      assert.deepEqual(snapshot(dsh.home), files)
    })

    test('each fault fails its own check, with a fix', async () => {
      const installed = 'profiles/headless/node_modules/dsh-cot-guard'
      const binary = readdirSync(join(dsh.home, installed, 'js')).find(name => name.endsWith('.node'))
      for (const [files, expected, env] of [
        [
          { [MANIFEST]: manifestWith(bundles => bundles.slice(0, -1)) },
          /not in the profile's bundles\n.*add dsh-cot-guard/,
        ],
        [{ [`${installed}/package.json`]: null }, /does not resolve.*\n.*--profile headless install/],
        [{ [`${installed}/js/${binary}`]: 'damaged' }, /does not load/],
        [{ [`${installed}/js/host.js`]: null }, /does not load.*host\.js/],
        [{ [PATCH]: '- insert: [{ id: cot-guard, name: dsh-cot-guard }]' }, /a second time/],
        [{ [PATCH]: ours('{ maxResume: 2 }') }, /nearest valid key is maxResumes.*\n.*cordis\.patch\.yml/],
        [{ [PATCH]: '- { id: dsh-cot-guard, config: { mode: act } }' }, /"id: dsh-cot-guard" is not this plugin's id/],
        [{ [PATCH]: '- { id: cot-guard, sensitivity: high }' }, /wrong place/],
        [{ [PATCH]: Buffer.from(ours('{ phrases: [\xba\xc3] }'), 'latin1') }, /garbled/],
        [{ [PATCH]: Buffer.from(`\ufeff${ours('{}')}`, 'utf16le') }, /will not start.*UTF-16/],
        [{ [PATCH]: `[]\n${ours('{}')}` }, /will not start.*\[\] on line 1/],
        [{ [PATCH]: ours('{ a: [ }') }, /will not start.*line 2/],
        [{ [PATCH]: '- { id: cot-guard, disabled: no }' }, /not cut, because of disabled/],
        [{ [PATCH]: '# Nothing.\n' }, /will not start.*list/],
        [{ [MANIFEST]: `\ufeff${manifestWith(bundles => bundles)}` }, /will not start.*BOM/],
        [{ [PATCH]: '- { id: cot-guard, disabled: true }' }, /not cut, because of disabled: true/],
        [{ 'cordis.patch.yml': ours('{ enabled: false }') }, /not cut, because of enabled: false/],
        [{}, /not cut, because of DSH_COT_GUARD=off/, { DSH_COT_GUARD: 'off' }],
      ]) {
        const { status, stdout } = await doctor(files, env)
        assert.match(stdout, expected)
        assert.deepEqual([status, stdout.match(/^FAIL .*\n +Fix: /gm).length], [1, 1], stdout)
      }
    })

    test('settings that never reach the plugin are named, by doctor and for /cot-guard', async () => {
      const { Plugin, Session } = native()
      const warnings = (files, locale = 'en') =>
        withFiles(files, () =>
          new Session(new Plugin('null'), 's', locale, new Uint16Array(1)).warnings(dsh.profileFolder + sep),
        )
      for (const [patch, expected, homePatch = null] of [
        ['- { id: cot-guard, confg: { mode: observe } }', /"confg:" is misspelt/],
        ['- { id: cot-guard, config: null, enabled: false }', /"enabled:" is misspelt or in the wrong place/],
        ['- { id: Cot_Guard, config: { mode: observe } }', /"id: Cot_Guard" is not/],
        ['- { id: cot-guard, name: cot-guard, config: { mode: observe } }', /skips the whole entry/],
        ['- { name: dsh-cot-guard, config: { mode: observe } }', /has no id/],
        ['- id: cot-guard\n- config: { maxResumes: 1 }', /has no id/],
        [ours('{ mode: observe, maxResumes: 1 }') + ours('{ maxResumes: 2 }'), /no effect: mode\b(?!,)/],
        [ours('{ mode: observe }'), /no effect: mode\b/, ours('{ maxResumes: 2 }')],
        [created + ours('{ mode: observe }'), /will not start.*\[\] on line 4/],
        ['[]', /will not start.*list/, 'mode: observe'],
      ]) {
        const files = { [PATCH]: patch, 'cordis.patch.yml': homePatch }
        const [english, chinese] = [await warnings(files), await warnings(files, 'zh')]
        assert.deepEqual([english.length, chinese.length], [1, 1], patch)
        assert.match(english[0], expected)
        assert.match(chinese[0], /修复：/)
        assert.match((await doctor(files)).stdout, expected)
      }
      const others = '- { id: think-budget, config: { cooldownSteps: 1 } }\n- { id: timer, confg: {} }\n'
      for (const patch of [created, others + ours('{ maxResume: 2 }'), '- { id: cot-guard, name: dsh-cot-guard }'])
        assert.deepEqual(await warnings({ [PATCH]: patch }), [], patch)
    })

    test("the manual's entries work in the file that DSH creates", async () => {
      const pages = readdirSync(join(root, 'docs'), { recursive: true }).map(name => join('docs', name))
      const entries = ['README.md', 'README.zh.md', ...pages.filter(name => name.endsWith('.md'))].flatMap(name => {
        const page = readFileSync(join(root, name), 'utf8')
        return [...page.matchAll(/(.*)\n\n```yaml\n(- id: [^`]+)```/g)].map(([, lead, entry]) => ({
          name,
          lead,
          entry,
        }))
      })
      assert.ok(entries.length >= 4)
      for (const { name, lead, entry } of entries)
        assert.match(lead, /`\[\]`/, `${name} must say what to do with the []: ${entry}`)
      for (const entry of new Set(entries.map(each => each.entry))) {
        await withFiles({ [PATCH]: created.replace('[]\n', entry) }, async () => {
          const { status, stdout, stderr } = await dsh.run(['--profile', 'headless', '--dump-config'])
          assert.equal(status, 0, stderr)
          assert.ok(stdout.includes(entry.trim().split('\n').at(-1)), entry)
          assert.equal(run().status, 0, entry)
        })
      }
    })

    test('maxTokens is the one that DSH sends', async () => {
      const limit = config => [{ id: 'llm-deepseek', config }]
      for (const [others, files] of [
        [[], {}],
        [limit({ maxTokens: 32_000 }), {}],
        [limit({ maxTokens: 32_000 }), { 'cordis.patch.yml': JSON.stringify(limit({ thinking: 'enabled' })) }],
        [limit({ maxTokens: 200_000 }), { 'settings.yaml': 'llm-deepseek:\n  maxTokens: 7000\n' }],
        [
          [
            ...limit({
              models: [
                { id: 'a', maxTokens: 100 },
                { id: 'b', maxTokens: 96_000 },
              ],
            }),
            { id: 'agent-default-model', config: { provider: 'deepseek-official', model: 'b' } },
          ],
          {},
        ],
      ]) {
        await withFiles(files, async () => {
          dsh.configure(undefined, others)
          const { status, stdout } = run()
          const sent = (await dsh.turn('Hello.', [{ text: ANSWER }], { others })).requests[0].body.max_tokens
          assert.ok(stdout.includes(`maxTokens of deepseek-official (${sent})`), stdout)
          assert.equal(status, sent > 96_000 ? 0 : 1)
        })
      }
      dsh.configure()
    })

    test("other guards' settings come back as a block of ours", async () => {
      const { status, stdout } = await doctor({
        [MANIFEST]: manifestWith(bundles => [...bundles, 'dsh-repeat-guard', 'dsh-cot-anchor']),
        [PATCH]: `${ours('{ maxResumes: !!js 1 + 1 }')}- { id: dsh-cot-anchor, config: { maxPoints: 9 } }
- insert: [{ id: tb, name: 'file:///x/dsh-think-budget/index.js', config: { enabled: false, cooldownSteps: 4 } }]`,
        'settings.yaml': 'repeat-guard:\n  fragments: [好。]\n  count: 12\n',
        'storages/cot-anchor.json': '{ "maxPoints": 5, "anchorInjectionMode": "disable", "enableToolInject": true }',
      })
      assert.equal(status, 1)
      assert.match(
        stdout,
        /Delete dsh-repeat-guard from dsh.profile.bundles[^]*Delete the insert of file:[^]*no equivalent here: count\n/,
      )
      const [block] = stdout.match(/^- id: cot-guard\n( .*\n)+/m)
      const lines = block
        .trim()
        .split('\n')
        .slice(2)
        .map(line => line.trim())
      assert.deepEqual(lines.toSorted(), [
        'cooldownSteps: 4',
        'enableThinkBudget: false',
        'enableToolInject: false',
        'maxAnchors: 5',
        'maxResumes: !!js "1 + 1"',
        'phrases: ["好。"]',
      ])
      assert.equal((await doctor({ [PATCH]: block })).status, 0)
    })

    test('no setting that is carried over weakens the guard, and each that is left out has its reason', async () => {
      const { stdout } = await doctor({
        [MANIFEST]: manifestWith(bundles => [...bundles, 'dsh-repeat-guard', 'dsh-cot-anchor', 'dsh-think-budget']),
        [PATCH]: `- { id: dsh-cot-anchor, config: { enableSoftCut: false, enableRepeat: false, maxPoints: 99 } }
- { id: dsh-repeat-guard, config: { fragments: [好。], threshold: 1 } }
- { id: think-budget, config: { includeSubagents: false } }`,
      })
      assert.ok(stdout.includes('\n- id: cot-guard\n  config:\n    phrases: ["好。"]\n\n'), stdout)
      assert.deepEqual(stdout.match(/(?<=Left out )\w+/g), [
        'threshold',
        'enableSoftCut',
        'enableRepeat',
        'maxPoints',
        'includeSubagents',
      ])
      assert.doesNotMatch(stdout, /no equivalent/)
    })

    test('the steps that doctor prints remove every other guard', async t => {
      const other = await new Dsh(version).install()
      t.after(() => other.remove())
      for (const [name, patch, module] of [
        ['@someone/dsh-loop-guard', './b.yml'],
        ['dsh-loop-recover', './b.yml'],
        // Only DSH 0.2 takes a list.
        ['toolbox', version.startsWith('0.1') ? './b.yml' : ['./a.yml', './b.yml'], 'dsh-loop-rescue'],
      ]) {
        const files = {
          'package.json': JSON.stringify({ name, version: '1.0.0', dsh: { bundle: { patch } } }),
          'a.yml': '[]',
          'b.yml': JSON.stringify([{ insert: [{ id: `id-${name.slice(-5)}`, name: module ?? name }] }]),
        }
        await other.install(folderWith(t, files))
      }
      const check = () => cli(['doctor'], { env: { DSH_HOME: other.home } })
      const { stdout } = check()
      assert.match(stdout, /Also installed: dsh-loop-rescue, dsh-loop-guard, dsh-loop-recover/)
      const removal = await other.run(stdout.match(/(?<=dsh )plugin .* remove .*/)[0].split(' '))
      assert.equal(removal.status, 0, removal.stdout + removal.stderr)
      writeFileSync(join(other.home, PATCH), stdout.match(/- \{ id: .*/)[0])
      assert.equal(check().status, 0, check().stdout)
    })
  })
}

test('doctor without a profile says where it looked, and which DSH is on the PATH', t => {
  const windows = process.platform === 'win32'
  const folder = folderWith(t, {})
  writeFileSync(join(folder, windows ? 'dsh.cmd' : 'dsh'), windows ? '@echo 9.8.7' : '#!/bin/sh\necho 9.8.7', {
    mode: 0o755,
  })
  const { status, stdout } = cli(['doctor'], { env: { DSH_HOME: folder, PATH: folder + delimiter + process.env.PATH } })
  assert.equal(status, 1)
  assert.match(stdout, /DSH 9\.8\.7\nFAIL {2}There is no profile in .*profiles\n +Fix: /)
})
