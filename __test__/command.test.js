// `/cot-guard` says only what is true, through DSH's agent loop.

import assert from 'node:assert/strict'
import { beforeEach, test } from 'node:test'
import { boot, captureConsole, chunksOf } from './support/loop.js'
import { ANSWER, FINDING, THOUGHT, chant, prose } from './support/texts.js'

const LOOP = { reasoning: THOUGHT + chant(300), text: ANSWER }
const DONE = { text: ANSWER }

beforeEach(t => void captureConsole(t))

/** The chunks of `reply`, with `act` awaited before chunk number `at`. */
async function* interrupted(reply, at, act) {
  for (const [n, chunk] of chunksOf(reply).entries()) {
    if (n === at) await act()
    yield chunk
  }
}

test('last shows what was removed, its setting and the conclusions, and in observe mode claims no removal', async () => {
  const { user } = await boot([LOOP, DONE, LOOP])
  const last = await (await user.ask()).command('/cot-guard last')
  assert.match(last, /enableRepeat[^]*删除部分的开头.*执行。↵/)
  assert.ok(last.includes(FINDING.slice(0, -1)))
  await user.command('/cot-guard observe')
  assert.match(await (await user.ask()).command('/cot-guard last'), /^[^\n]*未作改动(?![^]*删除)/)
})

test('a restart or a branch keeps the cuts, the language and the switch', async () => {
  const { user, create, requests } = await boot([LOOP, DONE, LOOP])
  await (await user.ask()).command('/cot-guard off')
  const branch = await create({}, user.agent.session.events)
  assert.match(await branch.command('/cot-guard'), /^防护已停用，本会话已截断 1 次/)
  assert.match(await branch.command('/cot-guard last'), /已截断思考[^]*enableRepeat/)
  await branch.ask()
  assert.ok(requests[2].complete)
})

test('cut ends a stream that has paused, and its call does not run', async () => {
  const reply = { reasoning: prose(400), calls: [['probe', { text: prose(200) }]] }
  const callStart = chunksOf(reply).findIndex(chunk => chunk.blockType === 'tool-call')
  for (const at of [50, callStart, callStart + 10]) {
    let answer
    const pause = () => new Promise(() => setImmediate(() => (answer = user.command('/cot-guard cut'))))
    const { user } = await boot([{ chunks: interrupted(reply, at, pause) }, DONE])
    await user.ask()
    assert.match(await answer, /^已截断/)
    assert.deepEqual([user.events('tool/call'), user.answer], [[], ANSWER])
    assert.match(await user.command('/cot-guard cut'), /没有可截断/)
  }
})

test('on cuts a chant that began while the guard was off', async () => {
  const { user, requests } = await boot([{ chunks: interrupted(LOOP, 200, () => user.command('/cot-guard on')) }, DONE])
  await user.command('/cot-guard off')
  await user.ask()
  assert.deepEqual([requests[0].complete, user.answer], [false, ANSWER])
  assert.ok(user.replies[0].content[0].text.length < THOUGHT.length + 40)
})

test('a plugin that is turned off says so, and by what', async () => {
  assert.match(await (await boot([], { enabled: false })).user.command('/cot-guard'), /enabled: false/)
  process.env.DSH_COT_GUARD = 'off'
  const { user } = await boot([]).finally(() => delete process.env.DSH_COT_GUARD)
  assert.match(await user.command('/cot-guard on'), /DSH_COT_GUARD=off/)
})

test('help and a misspelt word explain each subcommand, and ask no model in a new chat', async () => {
  const { user, requests } = await boot([], { language: 'en' })
  for (const word of ['help', 'lsat']) {
    const lines = (await user.command(`/cot-guard ${word}`)).split('\n')
    assert.equal(lines[0].includes('"lsat"'), word === 'lsat')
    assert.equal(lines.filter(line => /^\/cot-guard \w+: /.test(line)).length, 6)
  }
  await user.agent.whenIdle()
  assert.deepEqual([requests, user.history], [[], '[]'])
})
