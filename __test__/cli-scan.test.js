// `scan` on folders of logs, and on what the real hosts write.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { readFileSync, truncateSync } from 'node:fs'
import { basename, join } from 'node:path'
import { test } from 'node:test'
import { root } from '../scripts/tools.js'
import { BIN, cli, folderWith, snapshot } from './support/cli.js'
import { Dsh, versions } from './support/dsh.js'
import { logText } from './support/logs.js'
import { ANSWER, THOUGHT, chant, prose } from './support/texts.js'

const LOOP = THOUGHT + chant(300)
const looping = (id, { version = 4, reasoning = LOOP } = {}) =>
  logText(version, id, [{ user: '修一下超卖', reasoning, text: ANSWER }])
const sessions = ({ records }) => records.map(({ session }) => session)
const { cut: CUT } = cli(['check', '--json'], { input: LOOP }).records[0]

test('with no path it reads the home, worst first', t => {
  const user = folderWith(t, {
    '.dsh/sessions/--a--/1/session.jsonl': looping('short', { version: 0 }),
    '.dsh/sessions/--a--/2/session.v3.jsonl': looping('long', { version: 3, reasoning: THOUGHT + chant(900) }),
    '.dsh/sessions/--b--/3/session.v4.jsonl': looping('healthy', { reasoning: THOUGHT }),
  })
  const before = snapshot(user)
  for (const env of [
    { DSH_HOME: join(user, '.dsh') },
    { DSH_HOME: ' ', HOME: user, USERPROFILE: user },
    { DSH_HOME: '~/.dsh', HOME: user, USERPROFILE: user },
  ]) {
    const found = cli(['scan', '--json'], { env })
    assert.deepEqual([found.status, sessions(found)], [0, ['long', 'short']])
    assert.partialDeepStrictEqual(found.records[1], {
      ...CUT,
      turn: 1,
      step: 1,
      length: LOOP.length,
      savedChars: LOOP.length - CUT.at,
    })
  }
  assert.match(cli(['scan', user]).stdout, /^Totals: sessions 3, turns 3, steps 3\n[^]*long, turn 1[^]*short, turn 1/)
  assert.match(
    cli(['scan', '--list', user]).stdout,
    /long, turn 1, step 1\n[^]*\[=+#+\|\.+\][^]*short, turn 1[^]*Totals/,
  )
  assert.deepEqual(snapshot(user), before)
})

const HOUR = 3_600_000
const NOTICE = '思考出现了重复。请继续。'.repeat(5)

/** A reply that the plugin cut, with its row and its notice. */
function cutStep(shape, remedy, more) {
  const row = { kind: 'cut', shape, channel: 'reasoning', readChars: CUT.at, keptChars: CUT.keep, remedy }
  const notice = { content: [{ type: 'text', text: NOTICE }], source: { kind: 'plugin:cot-guard' } }
  const after = [['command/run', { name: 'cot-guard', args: ` report ${JSON.stringify(row)}` }]]
  return {
    reasoning: LOOP.slice(0, CUT.at),
    after: remedy === 'notice' ? [...after, ['user/message', notice]] : after,
    ...more,
  }
}

test('the report of a thousand cuts fits a screen, and --list and --json have them all', t => {
  const shapes = ['chant', 'chant', 'cycle', 'shuffle', 'flood', 'churn', 'counter', 'chant']
  const turns = Array.from({ length: 512 }, (_, n) => {
    const [model, at] = [`model-${n % 4 === 0 ? n : 'main'}`, Date.UTC(2026, 8, 1) + n * HOUR]
    return [
      cutStep(shapes[n % 8], 'notice', { user: 'Go.', model, at }),
      cutStep('chant', 'retry', { model }),
      { text: ANSWER },
    ]
  })
  const cwd = folderWith(t, { 'a.jsonl': logText(4, 'a', turns.flat()), 'b.jsonl': looping('b') })
  const scan = (args, LC_ALL = 'C') => cli(['scan', '.', ...args], { cwd, env: { TZ: 'UTC', LC_ALL }, maxBuffer: 1e7 })
  const { stdout } = scan([])
  const { records } = scan(['--json'])
  for (const expected of [
    /Cuts +1,024, of which 1,024 were followed by progress\n/,
    /by shape +short phrases repeated over and over 704; [^]*others 128\n/,
    /by model +model-main 768; [^]*others 250\n/,
    /by remedy +a notice 512 \(progress 0\); asking again 512 \(progress 512\)\n/,
    /Injected +about 16,896 tokens/,
    new RegExp(`Uncut loops +1, which wasted about ${records[0].wastedTokens} tokens`),
    /earlier +cut 720, uncut 1\n +2026-09-16 +#{40} cut 48, uncut 0\n[^]*2026-09-22 +#{14} cut 16,/,
    /Worst findings\n.*Uncut loop.*\n.* b, turn 1, step 1\nFindings in all: 1,025/,
  ])
    assert.match(stdout, expected)
  assert.doesNotMatch(stdout, /save/)
  for (const report of [stdout, scan([], 'zh_CN').stdout]) assert.ok(report.split('\n').length <= 30, report)
  assert.equal(scan(['--list']).stdout.match(/^Cut by the plugin/gm).length, 1024)
  assert.equal(records.length, 1025)
  assert.partialDeepStrictEqual(records.slice(1, 3), [
    { model: 'model-0', remedy: 'notice', recovered: true, recoveredAtOnce: false },
    { model: 'model-0', remedy: 'retry', recovered: true, recoveredAtOnce: true },
  ])
})

test('--since leaves out all that came before, by local days', t => {
  const turn = at => [cutStep('chant', 'notice', { user: 'Go.', at }), { reasoning: LOOP, text: ANSWER }]
  const cwd = folderWith(t, {
    'old.jsonl': logText(4, 'old', [...turn(Date.UTC(2026, 7, 31, 15)), ...turn(Date.UTC(2026, 7, 31, 17))]),
    'new.jsonl': logText(4, 'new', [...turn(Date.now() - 8 * 24 * HOUR), ...turn(Date.now() - HOUR)]),
  })
  const scan = (...args) => cli(['scan', ...args], { cwd, env: { TZ: 'CST-8' } })
  assert.match(
    scan('.', '--since', '7d', '--export', 'out.jsonl').stdout,
    /^Since .*: sessions 1, turns 1, steps 2\n +Cuts +1,[^]*about 33 tokens.*\n +Uncut loops +1,/,
  )
  assert.equal(cli(['check', '--json', 'out.jsonl'], { cwd }).records.length, 2)
  assert.match(scan('old.jsonl').stdout, /2026-08-31 +#! .*\n +2026-09-01 +#! /)
  assert.deepEqual(
    scan('old.jsonl', '--since', '2026-09-01', '--json').records.map(({ turn }) => turn),
    [2, 2],
  )
  assert.match(scan('old.jsonl', '--since', '2026-09-02').stdout, /^Since 2026-09-02 00:00: sessions 0/)
  const wrong = scan('--since', '01/09/2026')
  assert.deepEqual([wrong.status, /year-month-day/.test(wrong.stderr)], [2, true])
})

test('the stops and the remedy of version 0.1.0 are known', () => {
  const { stdout } = cli(['scan', join(root, '__test__', 'fixtures', 'format-1')])
  assert.match(stdout, /Cuts +15, of which 3 [^]*a notice 12 \(progress 3\)\n +Stops +3 /)
})

test('a loop in calls is found, and check finds it again in the export', t => {
  const call = (name, args) => ({ name, arguments: JSON.stringify(args) })
  const storm = Array.from({ length: 300 }, (_, n) => call('read', { path: `${n % 3}.js` }))
  const cwd = folderWith(t, {
    'a.jsonl': logText(4, 'a', [
      { user: 'Go.', calls: [call('write', { path: 'a.py', content: '# 好。执行。\n'.repeat(3000) })] },
      { user: 'Go on.', calls: storm },
    ]),
  })
  const found = cli(['scan', 'a.jsonl', '--json', '--export', 'out.jsonl'], { cwd }).records.filter(({ at }) => at)
  assert.deepEqual(
    found.map(({ turn, channel }) => [turn, channel]),
    [
      [1, 'arguments'],
      [2, 'arguments'],
    ],
  )
  assert.equal(found[1].length, storm.length * (storm[0].arguments.length + 1))
  assert.deepEqual(
    cli(['check', '--json', 'out.jsonl'], { cwd }).records.map(({ cut }) => cut),
    found.map(({ at, keep, kind }) => ({ at, keep, kind })),
  )
})

test('a session counts once, in its newest format', t => {
  const cwd = folderWith(t, Object.fromEntries(['', '.v10', '.v4'].map(v => [`a/session${v}.jsonl`, looping('s')])))
  for (const paths of [['.'], ['a', '.', 'a/session.v10.jsonl'], ['a/session.jsonl', 'a/session.v10.jsonl']]) {
    const { records } = cli(['scan', '--json', ...paths], { cwd })
    assert.deepEqual(
      records.map(({ file }) => basename(file)),
      ['session.v10.jsonl'],
    )
  }
})

test('the logs of different sessions in one folder are all read', t => {
  const cwd = folderWith(t, {
    'session.jsonl': looping('a', { version: 0 }),
    'session.v3.jsonl': looping('b', { version: 3 }),
    'session.v4.jsonl': looping('c'),
    'more.ndjson': looping('d'),
  })
  assert.deepEqual(sessions(cli(['scan', '--json', '.'], { cwd })).toSorted(), ['a', 'b', 'c', 'd'])
})

test('what cannot be read is named, and the rest is read', t => {
  const cwd = folderWith(t, {
    'a/session.jsonl.zstd': Buffer.from('28b52ffd0058ffffffffffff', 'hex'),
    'b/复制 的.jsonl': Buffer.from(`\ufeff${looping('copy').replaceAll('\n', '\r\n')}`, 'utf16le'),
    'c/session.jsonl': 'not a log\n',
    'd/session.jsonl.zstd': '',
    'events.jsonl': '{"kind":"loaded"}\n',
    'store.db': 'SQLite format 3\0',
  })
  const found = cli(['scan', '--json', '.', 'store.db', 'missing'], { cwd })
  assert.deepEqual([found.status, sessions(found)], [1, ['copy']])
  assert.match(
    found.stderr,
    /^.*missing: no such.*\n.*a.session.jsonl.zstd: .*corrupt.*\n.*c.session.jsonl: not a DSH session log.*\n.*store.db: .*SQLite.*\n$/,
  )
})

test('a home without sessions is no failure', () => {
  const { status, stderr } = cli(['scan'])
  assert.equal(status, 0)
  assert.match(stderr, /No session logs in .*sessions/)
})

test('settings come from a profile, and --set outranks them', t => {
  const DSH_HOME = folderWith(t, {
    'sessions/--a--/1/session.v4.jsonl': logText(4, 's', [{ user: 'Go.', reasoning: prose(4000), text: ANSWER }]),
    'profiles/web/package.json': '{}',
    'profiles/web/cordis.patch.yml':
      '- id: cot-guard\n  config:\n    maxReasoningTokens: 300\n    maxResumes: !!js 1 + 1\n',
  })
  const scan = (...args) => cli(['scan', '--json', ...args], { env: { DSH_HOME } })
  assert.deepEqual(scan().records, [])
  const { status, records, stderr } = scan('--profile', 'web')
  assert.deepEqual(
    [status, records.map(({ kind, readChars, at }) => [kind, readChars, at])],
    [0, [['ceiling', 1000, undefined]]],
  )
  assert.match(stderr, /maxResumes is a !!js expression/)
  assert.equal(
    scan('--profile', 'web', '--set', 'maxreasoningtokens=600', '--set', 'phrases=[好。, OK.]').records[0].readChars,
    2000,
  )
  assert.match(scan('--profile', 'wbe').stderr, /no profile wbe .* it has: web/)
})

test('an export is read by check, and never costs another file', t => {
  const cwd = folderWith(t, {
    'sessions/--a--/1/session.v4.jsonl': looping('s'),
    'copy.jsonl': looping('copy'),
    'notes.txt': 'Mine.',
  })
  const scan = (...args) => cli(['scan', '--export', ...args], { cwd, env: { DSH_HOME: cwd } })
  const before = snapshot(cwd)
  for (const target of [
    'sessions/--a--/1/session.v4.jsonl',
    'sessions/new.jsonl',
    'session.v5.jsonl',
    'copy.jsonl',
    'notes.txt',
  ]) {
    assert.equal(scan(target).status, 2, target)
  }
  assert.deepEqual(snapshot(cwd), before)

  const cuts = () => cli(['check', '--json', 'out.jsonl'], { cwd }).records.map(({ cut }) => cut)
  assert.match(scan('out.jsonl', '--all').stderr, /holds conversation text/)
  assert.deepEqual(cuts(), [CUT, null])
  assert.equal(scan('out.jsonl').status, 0)
  assert.deepEqual(cuts(), [CUT])
  assert.partialDeepStrictEqual(JSON.parse(readFileSync(join(cwd, 'out.jsonl'), 'utf8')), {
    text: LOOP,
    channel: 'reasoning',
    prompt: '修一下超卖',
  })
})

test('a scan that fails leaves the earlier export, and no draft', t => {
  const cwd = folderWith(t, { 'logs/a.jsonl': looping('a'), 'more/b.jsonl': looping('b'), 'bad.jsonl': 'No log.\n' })
  const scan = (...paths) => cli(['scan', ...paths, '--export', 'out.jsonl'], { cwd })
  assert.match(scan('logs', 'bad.jsonl').stderr, /written to out.jsonl: 1/)
  const before = snapshot(cwd)
  assert.deepEqual([scan('bad.jsonl').status, scan('missing').status], [1, 1])
  assert.match(scan('more', 'bad.jsonl').stderr, /the earlier export out.jsonl is kept/)
  if (process.platform !== 'win32') {
    const full = ['-c', 'ulimit -f 1; "$@"', 'sh', process.execPath, BIN, 'scan', 'more', '--export', 'out.jsonl']
    assert.equal(spawnSync('sh', full, { cwd }).status, 1)
  }
  assert.deepEqual(snapshot(cwd), before)
})

test('no control character of a log reaches the terminal', t => {
  const nasty = '\x1b]0;x\x07\x9b2J\u202e\r'
  const cwd = folderWith(t, {
    'a.jsonl': `${looping(`id${nasty}`, { reasoning: `好${nasty}。\n`.repeat(400) })}{"type":"turn/start","data":${JSON.stringify(nasty)}}\n`,
  })
  for (const args of [
    ['scan', '.', '--export', 'out.jsonl'],
    ['scan', '.', '--json'],
    ['check', 'out.jsonl'],
    ['check', 'out.jsonl', '--json'],
  ]) {
    const { stdout, stderr } = cli(args, { cwd })
    assert.match(stdout, /id.*2J/)
    assert.doesNotMatch((stdout + stderr).replaceAll('\n', ''), /[\p{Cc}\u202e]/u)
  }
})

for (const version of versions) {
  test(`the logs of DSH ${version}`, async t => {
    const dsh = await new Dsh(version).install()
    t.after(() => dsh.remove())
    const glob = { reasoning: '再看一下。', calls: [{ name: 'glob', arguments: { pattern: '*.go' } }] }
    await dsh.turn(
      '修一下超卖',
      [{ ...glob, reasoning: LOOP }, ...Array.from({ length: 7 }, () => glob), { text: ANSWER }],
      { env: { DSH_COT_GUARD: 'off' } },
    )
    await dsh.turn('修一下超卖', [{ reasoning: LOOP }, glob, { text: LOOP }, { reasoning: LOOP }], {
      config: { maxResumes: 1 },
    })

    const scan = () => cli(['scan', '--json'], { env: { DSH_HOME: dsh.home } })
    const { status, records, stderr } = scan()
    assert.deepEqual([status, stderr, records.length], [0, '', 7])
    assert.partialDeepStrictEqual(records, [
      { ...CUT, step: 1, length: LOOP.length },
      { kind: 'stop', step: 3 },
      { kind: 'stalled', steps: 7, same: 'calls', stopped: false },
      { kind: 'no-conclusion-streak', step: 3, steps: 8 },
      { kind: 'cut', step: 3, channel: 'text', remedy: 'retry', recovered: false },
      { kind: 'cut', step: 3, channel: 'reasoning', shape: 'chant', recovered: false },
      { kind: 'cut', step: 1, shape: 'chant', keptChars: CUT.keep, remedy: 'notice', recoveredAtOnce: true },
    ])

    assert.match(
      cli(['scan'], { env: { DSH_HOME: dsh.home } }).stdout,
      /by model +deepseek\S+ 3\n[^]*Injected +about \d+/,
    )

    const { file } = records[0]
    truncateSync(file, readFileSync(file).length - 20)
    assert.deepEqual(scan().records[0], records[0])
    assert.equal(scan().status, 0)
  })
}
