// Taking old loops out of the history that the model sees, through DSH's agent loop.

import assert from 'node:assert/strict'
import { beforeEach, test } from 'node:test'
import * as guard from '../js/index.js'
import { boot, captureConsole, chunksOf, textOf } from './support/loop.js'
import { ANSWER, FINDING, THOUGHT, chant, prose } from './support/texts.js'

const OLD = ['嗯。', '再来。', '动手。']
const oldLoop = count => THOUGHT + chant(count, OLD)
const LOOP = { reasoning: THOUGHT + chant(300) }
const DONE = { text: ANSWER }
const loopsIn = user => user.history.split('再来。').length - 1

beforeEach(t => void captureConsole(t))

/** A session in which `before` happened with no plugin, and which now has one. */
async function installedLate(before, after, options) {
  const { ctx, user, requests } = await boot([...before, ...after], {}, { plugin: null, ...options })
  while (requests.length < before.length) await user.ask()
  await ctx.plugin(guard, {})
  return user
}

test('a cut cleans old reasoning and unfinished replies, and keeps their healthy parts', async () => {
  const afterwards = prose(600, { chinese: true })
  const user = await installedLate(
    [
      { reasoning: oldLoop(900) + afterwards, text: '第一个回答。' },
      { text: `写到一半。\n${chant(900, OLD)}`, finish: { kind: 'max-tokens' } },
    ],
    [LOOP, DONE],
  )
  const log = [...user.agent.session.events]
  await user.ask()
  assert.ok(loopsIn(user) < 6)
  for (const kept of [FINDING, afterwards.slice(-50).trim().split('\n').at(-1), '第一个回答。', '写到一半。'])
    assert.ok(user.history.includes(kept), kept)
  assert.match(user.rows[1], /清除 \d+ 个字符的旧循环，涉及 2 步/)
  assert.deepEqual(user.agent.session.events.slice(0, log.length), log)
})

test('an answer that the user got stays until they ask', async () => {
  const user = await installedLate([{ text: oldLoop(900) }], [LOOP, DONE])
  assert.ok(loopsIn(await user.ask()) > 200)
  assert.match(await user.command('/cot-guard clean'), /涉及 1 步/)
  assert.ok(loopsIn(user) < 3)
  assert.match(await user.command('/cot-guard clean'), /没有可清除/)
})

test('a step that made calls is replaced only for a long loop, and says that they ran', async () => {
  const tool = ({ path }) => (path === 'bad' ? assert.fail('TOOL TEXT') : `TOOL TEXT ${path}`)
  const calls = ['good', 'bad'].map(path => ['read', { path }])
  const short = { reasoning: oldLoop(200), calls: [['read', { path: 'short' }]] }
  const user = await installedLate([{ reasoning: oldLoop(900), calls }, short, DONE], [], { tool })
  await user.command('/cot-guard clean')
  const [, notice, ...rest] = user.agent.session.deriveMessages()
  assert.match(textOf(notice), /已经执行过.*输出已被删除[^]*成功：read.*good.*\n失败：read.*bad/)
  assert.doesNotMatch(textOf(notice), /TOOL TEXT/)
  assert.deepEqual(
    rest.map(({ source }) => source.kind),
    ['model', 'tool', 'model'],
  )
})

test('a cleaned session forks with its history as cleaned, also without the plugin', async () => {
  const user = await installedLate([{ reasoning: oldLoop(900), text: ANSWER }], [])
  await user.command('/cot-guard clean')
  const { create } = await boot([DONE], {}, { plugin: null })
  const fork = await (await create({}, user.agent.session.events)).ask()
  assert.ok(loopsIn(fork) < 3 && fork.history.includes(FINDING) && fork.ending === 'completed')
})

test('a loop that the user stopped is cleaned at the next cut', async () => {
  async function* stopped() {
    yield* chunksOf({ text: oldLoop(900) }).slice(0, -4)
    user.agent.cancel({ kind: 'user' })
  }
  const { user } = await boot([{ chunks: stopped() }, LOOP, DONE])
  await user.command('/cot-guard off')
  await (await user.ask()).command('/cot-guard on')
  assert.ok(loopsIn(await user.ask()) < 3)
})

test('a healthy session is only appended to, and its history is never read', async t => {
  const { user } = await boot([{ reasoning: THOUGHT, calls: [['probe']] }, DONE])
  const nodes = t.mock.getter(Object.getPrototypeOf(user.agent.session), 'surface')
  await user.ask()
  assert.ok(nodes.mock.calls.every(({ stack }) => !stack.stack.includes('history.js')))
  assert.equal(user.agent.session.surface.replaceGeneration, 0)
  assert.ok(nodes.mock.callCount() > 0)
})

test('short chants before a call stay out of history where an edited thought is safe', async () => {
  const step = { reasoning: THOUGHT + chant(20, OLD), calls: [['read', { path: 'a.go' }]] }
  for (const [provider, signed, tidied] of [
    ['deepseek-official', true, true],
    ['other', false, true],
    ['other', true, false],
  ]) {
    const chunks = chunksOf(step)
    if (!signed) delete chunks.at(-1).replayState
    const { user, requests } = await boot([{ chunks }, DONE], {}, { provider })
    await user.ask()
    const [{ content, source }] = user.replies
    assert.equal(content[0].text.length < THOUGHT.length + 20, tidied, provider)
    assert.ok(content[0].text.startsWith(THOUGHT.trim()))
    assert.deepEqual(
      [requests.length, content[1].arguments, Boolean(source.replayState)],
      [2, '{"path":"a.go"}', !tidied],
    )
  }
})
