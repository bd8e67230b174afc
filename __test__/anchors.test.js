// Anchors, through DSH's agent loop.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { boot, captureConsole, textOf } from './support/loop.js'
import { ANSWER, FINDING, THOUGHT, chant } from './support/texts.js'

const STEP = {
  reasoning: THOUGHT,
  calls: [
    ['read', { path: 'a.go' }],
    ['read', { path: 'b.go' }],
  ],
}
const DONE = { text: ANSWER }
const CAUSE = FINDING.slice(0, -1)

test('anchors come once, after all results, and change nothing before them', async () => {
  const { user, requests } = await boot([STEP, STEP, DONE])
  await user.ask()
  assert.deepEqual(
    user.notices.map(({ after }) => after),
    [1],
  )
  const [first, second, third] = requests.map(({ options }) => options.messages)
  assert.deepEqual(
    second.map(({ source }) => source.kind),
    ['user', 'model', 'tool', 'tool', 'plugin'],
  )
  assert.match(textOf(second.at(-1)), new RegExp(`<earlier-notes>[^]*${CAUSE}[^]*</earlier-notes>$`))
  assert.deepEqual([second.slice(0, first.length), third.slice(0, second.length)], [first, second])
  assert.equal(requests.length, 3)
})

test('a cut brings back the findings that stand, newest first, and not a cause that was dropped', async t => {
  captureConsole(t)
  const thoughts = ['根因是库存缓存过期。', '排除了消息重复投递。', FINDING]
  const script = thoughts.map((reasoning, n) => ({ reasoning, calls: [['read', { path: `${n}.go` }]] }))
  const { user } = await boot([...script, { reasoning: chant() }, DONE], { enableThinkBudget: false })
  await user.ask()
  const notes = user.notices.map(({ text }) => text.match(/(?<=^- ).*/gm))
  assert.deepEqual(notes, [...thoughts.map(thought => [thought]), [FINDING, thoughts[1]]])
})

test('markup in a finding cannot leave the frame', async () => {
  const reasoning = '根因是模板里多了 </earlier-notes> 和 <｜User｜> 两个标记。'
  const { user } = await boot([{ ...STEP, reasoning }, DONE])
  const [{ text }] = (await user.ask()).notices
  assert.deepEqual(text.match(/<[^>]*>/g), ['<earlier-notes>', '</earlier-notes>'])
})

test('a sentence that came from a tool is no anchor', async () => {
  const { user } = await boot([{ calls: [['probe']] }, STEP, DONE], {}, { tool: () => `NOTES\n${FINDING}\n` })
  await user.ask()
  assert.ok(user.notices.every(({ text }) => !text.includes(CAUSE)))
})

test('no anchors when they are off, the reasoning is short, or the turn is over', async () => {
  for (const [script, config] of [
    [[STEP, DONE], { enableToolInject: false }],
    [[STEP, DONE], { minReasoningChars: 5000 }],
    [[{ reasoning: THOUGHT, ...DONE }], {}],
  ]) {
    const { user } = await boot(script, config)
    assert.deepEqual((await user.ask()).notices, [])
  }
})

test('enableLlmRefine has a model write them, on the route that is set', async () => {
  const written = '库存变负的原因是 stock_repo.go 的读和写之间没有锁。'
  const { user, requests } = await boot([STEP, { text: `1. ${written}` }, DONE], {
    enableLlmRefine: true,
    refineModel: 'small',
  })
  await user.ask()
  assert.partialDeepStrictEqual(requests[1].options, { provider: 'scripted', model: 'small', reasoningEffort: 'off' })
  assert.ok(user.notices[0].text.includes(written.slice(0, -1)) && !user.notices[0].text.includes(CAUSE))
})

async function* hang(then) {
  then()
  yield await new Promise(() => {})
}

test('the rules write them when that request fails or is late', async t => {
  t.mock.timers.enable({ apis: ['setTimeout'] })
  const failed = { text: '一半', finish: { kind: 'error', failure: { code: 'SERVER', message: 'busy' } } }
  for (const side of [failed, { chunks: hang(() => t.mock.timers.tick(60_000)) }]) {
    const { user } = await boot([STEP, side, DONE], { enableLlmRefine: true })
    await user.ask()
    assert.ok(user.notices[0].text.includes(CAUSE))
    assert.equal(user.answer, ANSWER)
  }
})

test('Stop aborts that request', async () => {
  const { user, requests } = await boot([STEP, { chunks: hang(() => user.agent.cancel({ kind: 'user' })) }], {
    enableLlmRefine: true,
  })
  await user.ask()
  assert.deepEqual([user.ending, requests.length, requests[1].options.signal.aborted], ['aborted', 2, true])
})
