// The think budget and the cap on steps, through DSH's agent loop.

import assert from 'node:assert/strict'
import { beforeEach, test } from 'node:test'
import { boot, captureConsole } from './support/loop.js'
import { ANSWER, THOUGHT, chant } from './support/texts.js'

const DONE = { text: ANSWER }
const silent = n => ({ reasoning: `看第 ${n} 个文件。`, calls: [['read', { path: `${n}.go` }]] })
const steps = (count, step) => (_, n) => (n < count ? step(n) : DONE)
const afters = user => user.notices.map(({ after }) => after)
const efforts = requests => requests.map(({ options }) => options.reasoningEffort).join(' ')

beforeEach(t => void captureConsole(t))

test('a reminder that is ignored doubles the wait, and later ones are one line', async () => {
  const { user } = await boot(steps(40, silent))
  await user.ask()
  const gaps = afters(user).map((after, at, all) => after - (all[at - 1] ?? 0))
  assert.ok(gaps[0] === 3 && gaps.length > 2 && gaps.slice(2).every((gap, at) => gap === 2 * gaps[at + 1]), `${gaps}`)
  assert.match(user.notices[0].text, /^\[思考节拍\].*还不确定.*同一条回复/)
  assert.ok(user.notices[1].text.length < user.notices[0].text.length / 2)
})

test('a turn about to end on reasoning alone is asked once and then stopped, and a short answer never', async () => {
  const { user, requests } = await boot([
    { reasoning: '想完了。' },
    { reasoning: '还在想。' },
    silent(1),
    silent(2),
    { reasoning: '好了。', text: '完成。' },
  ])
  await user.ask()
  assert.deepEqual([requests.length, afters(user), user.ending], [2, [1], 'error'])
  assert.match(user.answer, /只思考而不回答/)
  await user.ask()
  assert.deepEqual([requests.length, afters(user)], [5, [1]])
})

test('a cut notice, a reminder and anchors that fall due together are one message', async () => {
  const { user } = await boot([silent(1), silent(2), { reasoning: THOUGHT + chant() }, DONE])
  await user.ask()
  assert.equal(user.notices.length, 1)
  assert.match(user.notices[0].text, /重复[^]*\[思考节拍\][^]*<earlier-notes>/)
})

test('the prompt section is fixed at load, whatever the switch', async () => {
  const { user, requests } = await boot(() => DONE)
  await (await user.ask()).command('/cot-guard off')
  await user.ask('Now in English, please.')
  assert.match(requests[0].options.system, /Keep your progress visible[^]*让用户看到进展/)
  assert.equal(requests[1].options.system, requests[0].options.system)
  const without = await boot(() => DONE, { enableThinkBudget: false })
  await without.user.ask()
  assert.doesNotMatch(without.requests[0].options.system ?? '', /progress visible/)
})

test('the effort is lowered for a silent streak and after a repeated cut, then restored', async () => {
  const loop = { reasoning: chant() }
  const spoken = { ...silent(9), text: '目前看问题出在缓存的失效顺序上。' }
  const { user, requests } = await boot(
    [silent(1), silent(2), silent(3), silent(4), spoken, loop, loop, spoken, DONE],
    { downgradeReasoningEffort: 'low' },
  )
  await user.ask()
  assert.equal(efforts(requests), 'high high high low low high high low high')
})

test('the effort is restored after an error, and one that cannot be used fails nothing', async () => {
  const failed = { finish: { kind: 'error', failure: { code: 'SERVER', message: 'busy' } } }
  for (const [downgradeReasoningEffort, used] of [
    ['low', 'low'],
    ['off', 'low'],
    ['tiny', 'high'],
  ]) {
    const { user, requests } = await boot([silent(1), silent(2), silent(3), failed, DONE], { downgradeReasoningEffort })
    await (await user.ask()).ask()
    assert.deepEqual([efforts(requests), user.answer], [`high high high ${used} high`, ANSWER])
  }
})

test('where the host has agent.model, the effort is selected there and not in agent/request', async () => {
  const { user, requests } = await boot(steps(3, silent), { downgradeReasoningEffort: 'low' })
  const selected = [{ provider: 'scripted', model: 'model' }]
  user.agent.model = { current: () => selected.at(-1), select: route => selected.push(route) }
  await user.ask()
  assert.deepEqual(selected.slice(1), [{ ...selected[0], reasoningEffort: 'low' }, selected[0]])
  assert.equal(efforts(requests), 'high high high high')
})

test('maxStepsPerTurn is a plain cap, also on a step that was cut', async () => {
  for (const last of [silent(2), { reasoning: chant() }]) {
    const { user, requests } = await boot([silent(1), last, DONE], { maxStepsPerTurn: 2 })
    await user.ask()
    assert.deepEqual([requests.length, user.ending], [2, 'error'])
    assert.match(user.answer, /maxStepsPerTurn/)
  }
})
