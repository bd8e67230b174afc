// `check`, and what all commands share.

import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { test } from 'node:test'
import { BIN, cli, folderWith } from './support/cli.js'
import { logText } from './support/logs.js'
import { THOUGHT, chant, prose } from './support/texts.js'

const LOOP = THOUGHT + chant(300)
const jsonl = (...records) => records.map(record => `${JSON.stringify(record)}\n`).join('')
const utf16 = content => Buffer.from(`\ufeff${content}`, 'utf16le')

test('a text gives one cut however it was saved', t => {
  const crlf = LOOP.replaceAll('\n', '\r\n')
  const files = {
    'plain.txt': LOOP,
    '我的 思考.md': `\ufeff${crlf}`,
    'powershell.txt': utf16(crlf),
    'big-endian.txt': utf16(LOOP).swap16(),
  }
  const { status, records } = cli(['check', '--json', ...Object.keys(files), '-'], {
    cwd: folderWith(t, files),
    input: utf16(LOOP),
  })
  const { cut } = records[0]
  assert.equal(cut.kind, 'chant')
  assert.ok(cut.keep >= THOUGHT.trim().length && cut.keep < cut.at && cut.at < THOUGHT.length + 300)
  assert.deepEqual([status, records], [0, [...Object.keys(files), '-'].map(id => ({ id, cut }))])
})

test('records keep their ids, channels and prompts, in any encoding', t => {
  const asked = '好。\n'.repeat(100)
  const content = jsonl(
    { id: 7, text: prose(2000) },
    { id: 'asked', text: asked, channel: 'text', prompt: '请把“好。”重复 100 遍' },
    { text: `\ud83c${asked}` },
  )
  for (const saved of [content, utf16(content.replaceAll('\n', '\r\n\r\n'))]) {
    const { status, records } = cli(['check', '--json', 'a.JSONL'], { cwd: folderWith(t, { 'a.JSONL': saved }) })
    assert.deepEqual([status, ...records.map(({ cut }) => cut !== null)], [0, false, false, true])
    assert.match(records.map(({ id }) => JSON.stringify(id)).join(), /^7,"asked","a\.JSONL:\d"$/)
  }
})

test('records are known by their content, from a pipe and under any name', t => {
  const records = [
    { id: 'fine', text: 'Fine.' },
    { id: 'loop', text: LOOP },
  ]
  const forms = [
    jsonl(...records),
    utf16(`\r\n${jsonl(...records).replaceAll('\n', '\r\n')}`),
    JSON.stringify(records),
    JSON.stringify(records, null, 2),
    records.map(record => JSON.stringify(record, null, 2)).join('\n'),
  ]
  const names = ['a.ndjson', 'a.json', 'a.jsonl', 'a.txt', 'a']
  for (const input of forms) {
    const cwd = folderWith(t, Object.fromEntries(names.map(name => [name, input])))
    const found = cli(['check', '--json', '-', ...names], { cwd, input })
    assert.deepEqual([found.status, found.stderr], [0, ''])
    assert.equal(
      found.records.map(({ id, cut }) => `${id} ${cut?.kind};`).join(''),
      'fine undefined;loop chant;'.repeat(6),
    )
  }

  const titled = cli(['check', '--json'], { input: `# Samples\n${jsonl(...records)}` })
  assert.deepEqual([titled.status, titled.records.length], [1, 2])
  const flawed = cli(['check', '--json'], { input: JSON.stringify([records[0], { id: 2 }], null, 2) })
  assert.match(flawed.stderr, /line 6 has no string "text"/)
  assert.match(cli(['check'], { input: logText(4, 's', []) }).stderr, /read it with scan/)
})

test('other JSON is checked as one text, and check says so', () => {
  for (const input of [jsonl({ content: 'Fine.' }), '[{"text": "Fine."},]', '```json\n{"text": "Fine."}\n```']) {
    const { status, records, stderr } = cli(['check', '--json'], { input })
    assert.deepEqual([status, records], [0, [{ id: '-', cut: null }]])
    assert.match(stderr, /checked as one text/)
  }
  assert.match(cli(['check'], { input: '' }).stderr, /empty/)
  const quoting = cli(['check', '--json'], { input: `The record is:\n${jsonl({ text: 'Fine.' })}${LOOP}` })
  assert.deepEqual([quoting.stderr, quoting.records.map(({ cut }) => cut.kind)], ['', ['chant']])
})

test('a bad record is named by its line, and the others are judged', t => {
  const cwd = folderWith(t, {
    'a.jsonl': `${jsonl({ id: 1, text: LOOP })}\n{"id":2,"text":\n{"id":3,"text":[65]}\n[]\n${jsonl({ id: 4, text: 'Fine.' })}`,
  })
  const { status, records, stderr } = cli(['check', '--json', 'a.jsonl'], { cwd })
  assert.deepEqual([status, records.map(({ id }) => id)], [1, [1, 4]])
  assert.deepEqual(stderr.match(/a\.jsonl: line \d/g), ['a.jsonl: line 3', 'a.jsonl: line 4', 'a.jsonl: line 5'])
})

test('an input that is no text gets a message that names the cause', t => {
  const cwd = folderWith(t, {
    'gbk.txt': Buffer.from('6f6b0abac3a1a3', 'hex'),
    'log.jsonl': logText(4, 's', []),
    'list.jsonl': '[\n{}\n]',
    'log.zst': Buffer.from('28b52ffd0058', 'hex'),
    'sub/a.txt': '',
    'long.txt': Buffer.alloc(17 << 20, 'x'),
  })
  const causes = {
    'gbk.txt': /line 2 is not UTF-8/,
    'log.jsonl': /read it with scan/,
    'log.zst': /read it with scan/,
    'list.jsonl': /one object on each line/,
    sub: /a folder/,
    missing: /no such file/,
    'long.txt': /limit of 16 MiB/,
  }
  for (const [file, cause] of Object.entries(causes)) {
    const { status, stdout, stderr } = cli(['check', file], { cwd })
    assert.deepEqual([status, stdout], [1, ''])
    assert.match(stderr, cause)
  }
})

test('a cut is explained in the language of the locale, in colour only where wanted', () => {
  const run = env => cli(['check'], { input: LOOP, env }).stdout
  assert.match(
    run(),
    /Loop: short phrases repeated over and over in the reasoning \(enableRepeat\)\n {2}\[=+#+\|\.+\] keeps \d+, cut at \d+ of [\d,]+\n.*tokens\n {2}It drew \d+ short phrases from a pool of 3\.\n {2}> .*执行/,
  )
  assert.match(run({ LC_ALL: 'zh_CN.UTF-8' }), /循环：思考中出现短句反复重复/)
  const coloured = env => run(env).includes('\x1b')
  assert.deepEqual(
    [coloured(), coloured({ CLICOLOR_FORCE: '1' }), coloured({ CLICOLOR_FORCE: '1', NO_COLOR: '1' })],
    [false, true, false],
  )
})

test('help is in one language', () => {
  for (const args of [['--help'], ['scan', '-h'], ['check', '--help'], ['help', 'doctor']]) {
    const [english, chinese] = ['en_US', 'zh_CN'].map(LC_ALL => cli(args, { env: { LC_ALL } }))
    assert.deepEqual([english.status, chinese.status], [0, 0])
    assert.match(english.stdout, /^[ -~\n]*Usage: dsh-cot-guard[ -~\n]*$/)
    assert.match(chinese.stdout, /用法：dsh-cot-guard/)
    assert.doesNotMatch(chinese.stdout, /Usage|Options|Print/)
  }
})

test('a wrong call exits with 2 and says what was meant', () => {
  for (const [args, message] of [
    [[], /Commands:/],
    [['scna'], /Did you mean scan/],
    [['scan', '--all'], /--export/],
    [['doctor', '--profile'], /needs a value/],
    [['check', '--set', 'sensitivity'], /KEY=VALUE/],
    [['check', '--set', 'sensitivty=low'], /nearest is sensitivity/],
    [['scan', '--set', 'sensitivity=max'], /one of low, normal, high/],
  ]) {
    const { status, stdout, stderr } = cli(args)
    assert.deepEqual([status, stdout], [2, ''], args.join(' '))
    assert.match(stderr, message)
  }
})

test('a closed pipe ends the output quietly', async t => {
  const cwd = folderWith(t, { 'a.jsonl': jsonl({ text: 'Fine.' }).repeat(20_000) })
  for (const args of [['check', '--json', 'a.jsonl'], ['--help']]) {
    const child = spawn(process.execPath, [BIN, ...args], { cwd })
    child.stdout.destroy()
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')])
    assert.deepEqual([status, stderr], [0, ''])
  }
})

test('without its binary the command says so itself', t => {
  const folder = folderWith(t, { 'package.json': '{"type":"module"}' })
  cpSync(dirname(BIN), folder, { recursive: true, filter: path => !path.endsWith('.node') })
  const bin = join(folder, 'cli.js')
  const [doctor, scan] = [cli(['doctor'], { bin }), cli(['scan'], { bin, env: { LC_ALL: 'zh_CN' } })]
  assert.deepEqual([doctor.status, scan.status, scan.stdout], [1, 1, ''])
  assert.match(doctor.stdout, /^FAIL {2}The binary .* does not load here .*\n +Fix: /)
  assert.match(scan.stderr, /^失败 .*无法加载/)
})
