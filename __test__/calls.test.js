// Loops in and around tool calls, and repetition that may be the task, through DSH's agent loop.

import assert from 'node:assert/strict'
import { join } from 'node:path'
import { beforeEach, test } from 'node:test'
import { readRecords } from '../benchmark/measure.js'
import { boot, captureConsole, chunksOf, textOf } from './support/loop.js'
import { ANSWER, THOUGHT, chant, prose } from './support/texts.js'

const DONE = { text: ANSWER }
const rows = count =>
  Array.from({ length: count }, (_, n) => `CREATE TABLE t_order_${n} LIKE t_order_template;\n`).join('')
const write = content => ({
  reasoning: THOUGHT,
  calls: [
    ['read', { path: 'first.go' }],
    ['probe', { file_path: 'a.sql', content }],
  ],
})
const ran = user => user.events('tool/call').map(call => JSON.parse(call.arguments))

beforeEach(t => void captureConsole(t))

for (const late of [true, false]) {
  const protocol = late ? 'blocks close late' : 'blocks close in turn'

  test(`a chant in a call runs nothing of its reply, and the next request has the reasoning (${protocol})`, async () => {
    const { user, requests } = await boot([{ ...write('# 好。执行。\n'.repeat(8000)), late }, DONE])
    await user.ask()
    assert.deepEqual([ran(user), requests[0].complete, user.answer], [[], false, ANSWER])
    const notice = textOf(requests[1].options.messages.at(-1))
    assert.ok(/都没有执行/.test(notice) && notice.includes(THOUGHT.trim()) && !notice.includes('好。执行'))
  })

  test(`a storm of calls is discarded, and forty different calls run (${protocol})`, async () => {
    for (const [kinds, count, expected] of [
      [9, 600, 0],
      [40, 40, 40],
    ]) {
      const calls = Array.from({ length: count }, (_, n) => ['read', { path: `${n % kinds}.go` }])
      const { user } = await boot([{ calls, late }, DONE])
      assert.deepEqual([ran(await user.ask()).length, user.answer], [expected, ANSWER])
    }
  })
}

test('reasoning after a call is held to the ceiling', async () => {
  const after = chunksOf({ reasoning: prose(30_000) }).map(chunk => ('index' in chunk ? { ...chunk, index: 1 } : chunk))
  const chunks = [...chunksOf({ calls: [['probe']] }).slice(0, -2), ...after]
  const { user, requests } = await boot([{ chunks }, DONE], { maxReasoningTokens: 3000 })
  assert.deepEqual([ran(await user.ask()), requests[0].complete, user.answer], [[], false, ANSWER])
})

test('a model that always chants in its calls is stopped with none run', async () => {
  const { user, requests } = await boot(() => write(chant(8000)))
  await user.ask()
  assert.deepEqual([ran(user), requests.length, user.ending], [[], 4, 'error'])
  assert.match(user.answer, /本轮已停止/)
})

test('rows that advance reach the user or the file whole, in two requests at most', async () => {
  const { user, requests } = await boot((_, n) => ({ text: `第 ${n} 版：\n${rows(2000)}`, size: 40 }))
  await user.ask('给我分表的建表语句。')
  assert.ok(user.answer.endsWith(rows(2000)) && requests.length <= 2 && user.ending === 'completed')
  assert.ok(user.notices.every(({ text }) => !/简短|概括/.test(text)))

  const file = await boot(({ messages }) =>
    messages.some(({ source }) => source.kind === 'tool') ? DONE : { ...write(rows(2000)), size: 40 },
  )
  assert.equal(ran(await file.user.ask('把建表语句写进文件。'))[1].content, rows(2000))
  assert.ok(file.requests.length <= 3)
})

test('rows that never end are stopped within 400,000 characters', async () => {
  const { user, requests } = await boot(() => ({ text: rows(12_000), size: 200 }))
  await user.ask('给我分表的建表语句。')
  assert.ok(requests.reduce((sum, { sent }) => sum + sent, 0) < 400_000)
  assert.equal(user.ending, 'error')
})

test('each wanted answer reaches the user whole in two requests at most, and each looping reply runs nothing', async () => {
  for (const { id, label, channel, text, tool, prompt = '继续做。', finish } of readRecords(
    join(import.meta.dirname, 'fixtures', 'streams.jsonl'),
  )) {
    const calls =
      tool === '*'
        ? text
            .split('\n')
            .filter(line => line.endsWith('}}'))
            .map(line => ['read', JSON.parse(line).arguments])
        : [['probe', text]]
    const reply = { ...(channel === 'text' ? { text } : { calls }), finish: finish && { kind: finish }, size: 16 }
    const { user, requests } = await boot((_, n) => (label === 'loop' && n > 0 ? DONE : reply))
    await user.ask(prompt)
    assert.deepEqual([user.answer, user.ending, ran(user)], [label === 'loop' ? ANSWER : text, 'completed', []], id)
    assert.ok(requests.length <= 2, id)
  }
})

test('guardReplies: false leaves calls alone', async () => {
  const { user } = await boot([{ ...write(chant(3000)), size: 40 }, DONE], { guardReplies: false })
  assert.equal(ran(await user.ask()).length, 2)
})
