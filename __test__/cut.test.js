// The cut and the resume, through DSH's agent loop.

import assert from 'node:assert/strict'
import { beforeEach, test } from 'node:test'
import { boot, captureConsole, chunksOf, textOf, userMessage } from './support/loop.js'
import { ANSWER, FINDING, THOUGHT, chant, englishChant, prose } from './support/texts.js'

const LOOP = { reasoning: THOUGHT + chant() }
const DONE = { text: ANSWER }
const CALL_AS_TEXT =
  '<｜DSML｜invoke name="read">\n<｜DSML｜parameter name="path" string="true">a.go</｜DSML｜parameter>\n</｜DSML｜invoke>'

let printed
beforeEach(t => void (printed = captureConsole(t)))

for (const late of [true, false]) {
  const protocol = late ? 'blocks close late' : 'blocks close in turn'

  test(`a chant is aborted, trimmed and resumed (${protocol})`, async () => {
    const { user, requests } = await boot([{ ...LOOP, late }, DONE])
    await user.ask()
    assert.ok(!requests[0].complete && requests[0].sent < THOUGHT.length + 400)
    const [kept, ...others] = user.replies[0].content
    assert.ok(kept.text.startsWith(THOUGHT.trimEnd()) && kept.text.length < THOUGHT.length + 40)
    assert.deepEqual(others, [])
    assert.match(user.rows.join(), /^已截断思考.*1\/3/)
    assert.doesNotMatch(user.history, /已截断思考/)
    assert.equal(user.replies[0].source.replayState, undefined)
    assert.equal(user.notices.length, 1)
    assert.ok(user.notices[0].text.includes(FINDING.slice(0, -1)) && !user.notices[0].text.includes('执行。'))
    assert.deepEqual([user.answer, user.ending, printed.length], [ANSWER, 'completed', 1])
  })

  test(`a healthy stream passes chunk for chunk (${protocol})`, async () => {
    const chunks = chunksOf({
      reasoning: `${THOUGHT}${CALL_AS_TEXT}`,
      text: '先看一下。',
      calls: [['probe', { data: prose(3000) }]],
      late,
    })
    const { user } = await boot([{ chunks }, DONE])
    await user.ask()
    assert.deepEqual(
      user
        .events('assistant/chunk')
        .filter(({ step }) => step === 1)
        .map(({ chunk }) => chunk),
      chunks,
    )
    assert.deepEqual(printed, [])
  })

  test(`a cut reply is retried, then asked for whole, and holds no marker (${protocol})`, async () => {
    const { user } = await boot([
      { reasoning: 'Short thought.', text: `The cause is the cache.\n${englishChant()}`, late },
      { reasoning: 'Short thought.', text: `The cause is the cache.\n${englishChant()}`, late },
      DONE,
    ])
    await user.ask('Why is the price stale?')
    assert.equal(user.replies[0].content[0].text, 'Short thought.')
    assert.match(textOf(user.replies[0]), /^The cause is the cache\.[^[]{0,60}$/)
    assert.match(user.notices[0].text, /whole answer/)
  })

  for (const channel of ['reasoning', 'text']) {
    test(`a call written as ${channel} is removed and never run (${protocol})`, async () => {
      const { user } = await boot([{ [channel]: `我先看一下实现。\n\n${CALL_AS_TEXT}`, late }, DONE])
      await user.ask()
      assert.equal(user.replies[0].content[0].text.trim(), '我先看一下实现。')
      assert.match(user.notices[0].text, /工具调用/)
      assert.deepEqual([user.events('tool/call'), user.answer], [[], ANSWER])
      assert.ok(user.events('assistant/message')[0].usage)
    })
  }
}

test('history is the same however the stream is chunked, even inside a surrogate pair', async () => {
  const kept = new Set()
  for (const size of [1, 3, 127, 128, 1e6]) {
    const { user } = await boot([{ reasoning: `🎉${THOUGHT}${chant(500, ['好🚀', '✅', '执行🎉'])}`, size }, DONE])
    kept.add((await user.ask()).replies[0].content[0].text)
  }
  assert.equal(kept.size, 1)
  assert.ok([...kept][0].startsWith('🎉用户') && [...kept][0].length < THOUGHT.length + 40)
})

test('a loop that runs to the end of the stream is trimmed and resumed', async () => {
  const { user } = await boot([{ reasoning: THOUGHT + chant(89) }, DONE])
  await user.ask()
  assert.ok(user.replies[0].content[0].text.length < THOUGHT.length + 40)
  assert.equal(user.answer, ANSWER)
})

test('a block that comes with no deltas is judged too', async () => {
  const chunks = chunksOf(LOOP).filter(({ type }) => !type.endsWith('-delta'))
  const { user } = await boot([{ chunks }, DONE])
  await user.ask()
  assert.ok(user.replies[0].content[0].text.length < THOUGHT.length + 40)
  assert.equal(user.answer, ANSWER)
})

test('no empty block is kept', async () => {
  const { user } = await boot([{ reasoning: ' \n'.repeat(5000) }, DONE])
  await user.ask()
  assert.ok(user.replies[0].content.every(block => block.text.trim()))
  assert.equal(user.answer, ANSWER)
})

test('a title request is left to the host', async () => {
  const { ctx, user } = await boot(() => LOOP)
  const options = {
    provider: 'scripted',
    model: 'model',
    messages: [],
    sessionId: user.agent.id,
    purpose: 'session-title',
  }
  assert.deepEqual(await Array.fromAsync(ctx.llm.stream(options)), chunksOf(LOOP))
})

test('a new call renews the count, and a call made before does not', async () => {
  for (const [path, expected] of [
    [n => `${n}.go`, ANSWER],
    [() => 'same.go', '本轮已停止'],
  ]) {
    const { user } = await boot((_, n) => (n > 15 ? DONE : n % 2 ? { calls: [['read', { path: path(n) }]] } : LOOP))
    assert.ok((await user.ask()).answer.includes(expected))
  }
})

test('reasoning past the ceiling is cut and handed back; twice ends the turn; answers are not limited', async () => {
  const reasoning = prose(30_000)
  const { user, requests } = await boot([{ reasoning }, { text: reasoning }, { reasoning }, { reasoning }], {
    maxReasoningTokens: 3000,
  })
  await user.ask('Think about this for a while.')
  assert.equal(user.replies[0].content[0].text, reasoning.slice(0, 10_000))
  assert.ok(user.notices[0].text.includes(reasoning.slice(7100, 9990)))
  assert.equal(user.answer, reasoning)
  await user.ask('Think about it once more.')
  assert.match(user.answer, /stopped.*maxReasoningTokens/)
  assert.equal(user.ending, 'error')
  assert.equal(requests.length, 4)
})

test('a step that spent max_tokens on reasoning is resumed to a normal end', async () => {
  const finish = { kind: 'max-tokens' }
  const { user } = await boot([
    { reasoning: THOUGHT, finish },
    { calls: [['probe']] },
    DONE,
    { reasoning: THOUGHT, text: '写到一半', finish },
  ])
  await user.ask()
  assert.deepEqual([user.answer, user.ending], [ANSWER, 'completed'])
  await user.ask()
  assert.deepEqual([user.answer, user.ending], ['写到一半', 'max-tokens'])
})

test("the user's Stop is final", async () => {
  const { ctx, user, requests } = await boot([LOOP, DONE])
  ctx.on('agent/turn-stopping', ({ agent, turn }) => void (turn === 1 && agent.cancel({ kind: 'user' })), {
    prepend: true,
  })
  await user.ask()
  assert.deepEqual([requests.length, user.ending], [1, 'aborted'])
  await user.ask()
  assert.deepEqual([user.notices, user.answer], [[], ANSWER])
})

test('input that is queued during a cut gets the notice beside it, unless the user sent it', async () => {
  for (const [source, notices] of [
    [{ kind: 'plugin', plugin: 'jobs' }, 1],
    [{ kind: 'user' }, 0],
  ]) {
    const { user, requests } = await boot((_, n) => {
      if (n === 0) user.agent.steer({ ...userMessage('还有一件事。'), source })
      return n === 0 ? LOOP : DONE
    })
    await user.ask()
    assert.deepEqual([requests.length, user.notices.length], [2, notices])
  }
})

test('a retried request starts clean', async () => {
  const failed = {
    reasoning: THOUGHT + CALL_AS_TEXT,
    finish: { kind: 'error', failure: { code: 'SERVER', message: 'busy' } },
  }
  const { ctx, user } = await boot((_, n) => (n < 5 ? failed : { reasoning: THOUGHT, ...DONE }))
  ctx.on('agent/request-error', async () => ({ kind: 'retry' }))
  await user.ask()
  assert.deepEqual([user.answer, user.notices, printed], [ANSWER, [], []])
})

test('concurrent agents keep their own state', async () => {
  const healthy = { reasoning: THOUGHT, ...DONE }
  const { create } = await boot(({ messages }) =>
    messages.length === 1 && textOf(messages[0]) === '循环' ? LOOP : healthy,
  )
  const users = await Promise.all(
    Array.from({ length: 10 }, async (_, n) => (await create()).ask(n % 2 ? '循环' : '正常')),
  )
  assert.deepEqual(
    users.map(user => [user.notices.length, user.answer]),
    users.map((_, n) => [n % 2, ANSWER]),
  )
})
