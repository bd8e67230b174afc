// The stall guard, through DSH's agent loop and on the recorded cases.

import assert from 'node:assert/strict'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { readRecords } from '../benchmark/measure.js'
import { replay } from '../benchmark/replay.js'
import { cli, folderWith } from './support/cli.js'
import { boot, captureConsole } from './support/loop.js'
import { ANSWER, chant } from './support/texts.js'

const PROBE = { calls: [['probe']] }
const probes = count => [...Array.from({ length: count }, () => PROBE), { text: ANSWER }]
const nudges = user => user.notices.filter(({ text }) => text.includes('最近'))
const afters = user => nudges(user).map(({ after }) => after)

/** A tool whose result depends on how often it has been called. */
function counting(result) {
  let calls = 0
  return { tool: () => result(++calls) }
}

test('the recorded cases end as labelled', () => {
  const cases = readRecords(fileURLToPath(new URL('fixtures/steps.jsonl', import.meta.url)))
  for (const { id, prompt, steps, onset, waiting } of cases) {
    const played = replay(steps.with(0, { ...steps[0], user: prompt }))
    const events = played.flatMap(step => step.events)
    const nudged = events.filter(({ kind }) => kind === 'stalled').length
    const stop = events.find(({ kind }) => kind === 'stopped')?.reason
    if (onset === undefined) assert.ok(nudged <= 3 && !stop, id)
    else assert.ok(nudged > 0 && stop === 'stalled' && played.length - onset <= (waiting ? 300 : 50), id)
  }
})

test('a failure with another duration is nudged without being quoted, and then ends the turn', async t => {
  captureConsole(t)
  const failure = counting(n => `FAIL secret_test in ${n}.7s\n[exit code: 1]`)
  const { user, requests } = await boot(() => PROBE, {}, failure)
  await user.ask()
  assert.deepEqual([afters(user), requests.length, user.ending], [[7, 13, 19], 25, 'error'])
  assert.ok(nudges(user).every(({ text }) => text.includes('同样的失败') && !text.includes('secret')))
  assert.match(user.answer, /24 步.*maxStalledSteps/)
})

test('a count that moves, and repeats that were asked for, are left alone', async () => {
  for (const [prompt, result] of [
    ['导入数据。', n => `已导入 ${n * 500} 行`],
    ['把测试跑四十遍。', () => '1 passed'],
  ]) {
    const { user } = await boot(probes(40), {}, counting(result))
    await user.ask(prompt)
    assert.deepEqual([user.notices, user.answer], [[], ANSWER])
  }
})

test('a new picture each step is news, and the same one is not, live and in scan', async t => {
  captureConsole(t)
  const image = id => ({
    type: 'image',
    attachment: { attachmentId: `sha256:${id}`, mediaType: 'image/png', bytes: 1, width: 1, height: 1 },
  })
  for (const [idOf, ending] of [
    [n => n, 'completed'],
    [() => 1, 'error'],
  ]) {
    const { user } = await boot(
      probes(60),
      {},
      counting(n => image(idOf(n))),
    )
    assert.equal((await user.ask()).ending, ending)
    const { header, events } = user.agent.session
    const log = [{ type: 'session', ...header }, ...events].map(line => `${JSON.stringify(line)}\n`).join('')
    const { records } = cli(['scan', '--json', folderWith(t, { 'session.jsonl': log })])
    assert.equal(
      records.some(({ kind }) => kind === 'stalled'),
      ending === 'error',
    )
  }
})

test('a wait is asked to poll less often, and gets ten times the steps', async t => {
  captureConsole(t)
  const { user, requests } = await boot(() => PROBE, { maxStalledSteps: 4 }, { tool: () => '状态：运行中' })
  await user.ask()
  assert.deepEqual([afters(user), requests.length, user.ending], [[4, 21, 31], 41, 'error'])
  assert.match(user.notices[0].text, /拉长.*间隔/)
})

test('failed calls between loops do not renew maxResumes', async t => {
  captureConsole(t)
  const script = (_, n) => (n % 2 ? { calls: [['read', { path: `${n}.go` }]] } : { reasoning: chant() })
  const { user, requests } = await boot(script, {}, { tool: ({ path }) => Promise.reject(new Error(`no ${path}`)) })
  await user.ask()
  assert.ok(requests.length < 12, `${requests.length} requests`)
  assert.match(user.answer, /续跑 3 次/)
})

test('with maxStalledSteps 0 nothing is said', async () => {
  const { user } = await boot(probes(30), { maxStalledSteps: 0 })
  await user.ask()
  assert.deepEqual([user.notices, user.answer], [[], ANSWER])
})
