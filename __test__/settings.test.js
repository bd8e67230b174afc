// Settings, switches and faults, through DSH's agent loop.

import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, beforeEach, test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import * as guard from '../js/index.js'
import { native } from '../js/native.js'
import { boot, captureConsole, chunksOf, textOf } from './support/loop.js'
import { ANSWER, THOUGHT, chant } from './support/texts.js'

const LOOP = { reasoning: THOUGHT + chant(300), text: ANSWER }
const loopOnce = ({ messages }) => (messages.at(-1).source.kind === 'user' ? LOOP : { text: ANSWER })
const wasCut = user => user.events('assistant/message').at(-1).step > 1

const folder = mkdtempSync(join(tmpdir(), 'cot-guard-'))
after(() => rmSync(folder, { recursive: true }))

let printed
beforeEach(t => void (printed = captureConsole(t)))

test('bad settings are reported and the guard stays on', async () => {
  const { user } = await boot(loopOnce, {
    language: 'en',
    maxResume: 1,
    sensitivity: 'extreme',
    maxAnchors: -1,
    fragments: ['好。'],
  })
  assert.ok(wasCut(await user.ask()))
  for (const report of [printed.join('\n'), await user.command('/cot-guard')]) {
    assert.match(report, /maxResume is ignored.*maxResumes/)
    assert.match(report, /sensitivity must be one of low, normal, high/)
    assert.match(report, /maxAnchors must be an integer from 0 to 20/)
    assert.match(report, /fragments.*phrases/)
  }
  assert.equal(printed.length, 5)
  assert.match(user.notices[0].text, /Your thinking/)
})

test('observe reports a loop and changes neither stream nor prompt', async () => {
  const script = (_, n) => (n < 30 ? { ...LOOP, text: '', calls: [['probe']] } : LOOP)
  const [observed, bare] = [
    await boot(script, { mode: 'observe', enableLlmRefine: true }),
    await boot(script, {}, { plugin: null }),
  ]
  const seen = async ({ user, requests }) => {
    await user.ask()
    return requests.map(({ options, sent }) => [options.system, options.messages.length, sent])
  }
  assert.deepEqual(await seen(observed), await seen(bare))
  assert.match(printed[0], /仅观察/)
})

test('enabled: false and DSH_COT_GUARD=off leave a loop alone', async () => {
  assert.ok(!wasCut(await (await boot(loopOnce, { enabled: false })).user.ask()))
  process.env.DSH_COT_GUARD = 'OFF'
  const { user } = await boot(loopOnce).finally(() => delete process.env.DSH_COT_GUARD)
  assert.ok(!wasCut(await user.ask()))
})

test('guardReplies: false looks at reasoning only', async () => {
  const { user } = await boot([LOOP, { text: chant() }], { guardReplies: false })
  assert.equal((await user.ask()).answer, chant())
  assert.equal(user.notices.length, 1)
})

test('subagents are guarded unless includeSubagents is false, and follow their parent’s switch', async () => {
  for (const [config, command, cut] of [
    [{}, 'on', true],
    [{ includeSubagents: false }, 'on', false],
    [{}, 'off', false],
    [{}, 'observe', false],
  ]) {
    const { user, create } = await boot(loopOnce, config)
    const child = await create({ origin: 'subagent', parentSession: user.agent.id })
    const grandchild = await create({ origin: 'subagent', parentSession: child.agent.id })
    await user.command(`/cot-guard ${command}`)
    assert.equal(wasCut(await grandchild.ask()), cut, command)
    assert.ok(wasCut(await (await create({ parentSession: user.agent.id })).ask()), 'a fork is its own session')
  }
})

test('a reload or an unload in mid-stream either resumes the cut or makes none', async () => {
  for (const [config, cut] of [
    [undefined, false],
    [{ mode: 'observe' }, false],
    [{ enabled: false }, false],
    [{ language: 'en' }, true],
  ]) {
    async function* reloading() {
      for (const [n, chunk] of chunksOf(LOOP).entries()) {
        if (n === 20) await fiber.dispose().then(() => config && ctx.plugin(guard, config))
        yield chunk
      }
    }
    const { ctx, fiber, user } = await boot([{ chunks: reloading() }, { text: ANSWER }])
    await user.ask()
    assert.deepEqual([user.answer, user.ending, wasCut(user)], [ANSWER, 'completed', cut])
  }
})

test('of two loaded copies only one runs, and the other takes over when it goes', async () => {
  const { ctx, fiber, user } = await boot(loopOnce)
  await ctx.plugin({ ...(await import('../js/index.js?copy')) })
  await user.ask()
  assert.deepEqual([user.rows.length, user.notices.length], [1, 1])
  assert.equal(printed.filter(line => /more than once/.test(line)).length, 1)
  await fiber.dispose()
  await setTimeout(10)
  assert.ok(wasCut(await user.ask()))
})

test('new settings apply on a reload, and the session keeps its record', async () => {
  const { ctx, fiber, user } = await boot(loopOnce)
  await user.ask()
  await fiber.dispose()
  await ctx.plugin(guard, { language: 'en' })
  await user.ask()
  assert.match(user.notices[1].text, /Your thinking/)
  assert.match(await user.command('/cot-guard'), /^guarding; cuts in this session: 2[^]*followed by progress: 2/)
})

test('the event log holds counts and no text', async () => {
  const logPath = join(folder, '新 文件夹', 'events.jsonl')
  const silent = n => ({ reasoning: '再看看。', calls: [['read', { path: `${n}.go` }]] })
  const { user, fiber } = await boot([LOOP, silent(1), silent(2), { text: ANSWER }], { logPath })
  await user.ask()
  await fiber.dispose()
  const log = readFileSync(logPath, 'utf8')
  const events = log
    .trimEnd()
    .split('\n')
    .map(line => JSON.parse(line))
  assert.deepEqual(
    events.map(({ kind }) => kind),
    ['loaded', 'cut', 'anchors', 'recovered', 'no-conclusion-streak'],
  )
  assert.equal(events[0].config.maxResumes, 3)
  assert.ok(
    events.every(({ at }) => new Date(at).toISOString() === at) &&
      events.slice(1).every(({ session }) => session === user.agent.id),
  )
  assert.partialDeepStrictEqual(events[4], { streak: 3, reasoningChars: 4, visibleChars: 0, toolCalls: 1 })
  assert.doesNotMatch(log.slice(log.indexOf('\n')), /\p{Script=Han}/u)
})

test('a log that cannot be written is reported once and fails no turn', async () => {
  writeFileSync(join(folder, 'file'), '')
  const { user, fiber } = await boot(loopOnce, { logPath: join(folder, 'file', 'events.jsonl') })
  assert.equal((await (await user.ask()).ask()).answer, ANSWER)
  await fiber.dispose()
  assert.equal(printed.filter(line => line.includes('events.jsonl')).length, 1)
})

test('chunks of unknown kinds pass in order', async () => {
  const chunks = chunksOf({ reasoning: THOUGHT, text: ANSWER })
  chunks.splice(5, 0, { type: 'signature', index: 0 }, { type: 'reasoning-delta', index: 0, text: null }, {})
  const { ctx, user } = await boot([{ chunks }], {}, { invariants: false })
  const options = { provider: 'scripted', model: 'model', messages: [], sessionId: user.agent.id }
  assert.deepEqual(await Array.fromAsync(ctx.llm.stream(options)), chunks)
  assert.deepEqual(printed, [])
})

test('a fault at any call into the core fails no turn and loses no result', async t => {
  const core = native()
  const script = [{ ...LOOP, calls: [['probe']] }, { calls: [['probe']] }, { text: ANSWER }]
  const inputs = new Set()
  const { handle } = core
  const spy = t.mock.method(core, 'handle')
  await (await boot(script)).user.ask()
  for (const {
    arguments: [, json],
  } of spy.mock.calls)
    inputs.add(Object.keys(JSON.parse(json))[0])
  spy.mock.restore()
  assert.ok(inputs.size >= 15, [...inputs].join())

  for (const name of [...inputs, 'push']) {
    let faults = 0
    const broken = t.mock.method(core, name === 'push' ? name : 'handle', (number, json) => {
      if (name !== 'push' && !json.startsWith(`{"${name}"`)) return handle(number, json)
      faults++
      throw new Error('the core panicked')
    })
    const { user } = await boot(script)
    await user.ask()
    broken.mock.restore()
    assert.ok(faults > 0, name)
    assert.deepEqual([user.ending, user.answer], ['completed', ANSWER], name)
    assert.ok(
      user.events('tool/result').every(({ message }) => textOf(message.content[0]) === 'ok'),
      name,
    )
  }
  assert.equal(printed.filter(line => line.includes('the core panicked')).length, 1)
})
