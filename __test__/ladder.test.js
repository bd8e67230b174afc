// The remedies after a cut, and how a turn ends, through DSH's agent loop.

import assert from 'node:assert/strict'
import { beforeEach, test } from 'node:test'
import { boot, captureConsole, textOf, userMessage } from './support/loop.js'
import { ANSWER, THOUGHT, chant } from './support/texts.js'

const LOOP = { reasoning: THOUGHT + chant(300) }
const DONE = { text: ANSWER }
const FAILED = { finish: { kind: 'error', failure: { code: 'SERVER', message: 'busy' } } }
const silent = n => ({ reasoning: `看第 ${n} 个文件。`, calls: [['read', { path: `${n}.go` }]] })
const each = (requests, key) => requests.map(({ options }) => options[key])

let printed
beforeEach(t => void (printed = captureConsole(t)))

test('each rung changes the request, and the top one fails the turn in words that the model never reads', async () => {
  const { ctx, user, requests } = await boot((_, n) => (n < 4 ? LOOP : DONE))
  ctx.on('agent/request-error', () => assert.fail('a retry policy was asked'))
  await user.ask()
  assert.deepEqual(each(requests, 'temperature'), [undefined, undefined, 1, undefined])
  assert.deepEqual(requests[2].options.messages, requests[1].options.messages)
  assert.equal(new Set(user.notices.map(({ text }) => text.split('\n')[0])).size, 2)
  assert.match(user.rows.join('\n'), /提醒模型[^]*重新请求[^]*提醒模型[^]*不再继续/)
  assert.match(user.answer, /本轮已停止.*3 次.*\/cot-guard off/)
  assert.match(user.events('turn/end')[0].reason.error.message, /^\[cot-guard\] 本轮已停止：模型一再陷入循环。$/)

  assert.equal((await user.ask()).answer, ANSWER)
  const own = requests[4].options.messages.filter(({ role }) => role === 'assistant')
  assert.doesNotMatch(JSON.stringify(own), /cot-guard/)
  assert.match(textOf(requests[4].options.messages.at(-2)), /上一轮在完成之前被结束了[^]*没有加锁/)
})

test('the reason fits the cause', async () => {
  const asText =
    '我先看一下。\n<｜DSML｜invoke name="read">\n<｜DSML｜parameter name="path" string="true">a.go</｜DSML｜parameter>\n</｜DSML｜invoke>'
  const { user } = await boot(() => ({ text: asText }))
  assert.match((await user.ask()).answer, /本轮已停止：模型一再把工具调用写成文字/)
})

test('a prompt that was queued before the stop still runs', async () => {
  const { user, requests } = await boot((_, n) => {
    if (n === 0) user.agent.followup(userMessage('下一件事。'))
    return n < 4 ? LOOP : DONE
  })
  await user.ask()
  assert.deepEqual(
    user.events('turn/end').map(({ reason }) => reason.kind),
    ['error', 'completed'],
  )
  assert.deepEqual(
    requests[4].options.messages.slice(-2).map(({ source }) => source.summary),
    ['上一轮未完成', undefined],
  )
})

test("a stop fails the turn though another plugin's input is waiting, and is not retried", async () => {
  const { ctx, user, requests } = await boot(
    () => {
      user.agent.steer({ ...userMessage('任务完成了。'), source: { kind: 'plugin', plugin: 'jobs' } })
      return LOOP
    },
    { maxResumes: 0 },
  )
  ctx.on('agent/request-error', async () => ({ kind: 'retry' }))
  await user.ask()
  assert.deepEqual([requests.length, user.events('turn/end')[0].reason.error.code], [1, 'COT_GUARD'])
  assert.match(user.history, /任务完成了/)
})

test('a notice does not outlive a Stop that keeps the inbox', async () => {
  const { ctx, user, requests } = await boot([LOOP, DONE])
  ctx.on(
    'agent/turn-stopping',
    ({ agent, turn }) => void (turn === 1 && agent.cancel({ kind: 'user' }, { keepInbox: true })),
  )
  await (await user.ask()).ask('换个话题。')
  assert.deepEqual([user.notices, requests.length], [[], 2])
})

test('a filler or an echo after a cut is no answer, and a short answer or a question is one', async () => {
  const echo = ({ messages }) => ({ text: textOf(messages.at(-1)).split('\n')[0].slice(12) })
  for (const [reply, count] of [
    [() => ({ text: '好。执行。' }), 3],
    [echo, 3],
    [() => ({ text: '42' }), 2],
    [() => ({ text: '继续吗？' }), 2],
  ]) {
    const { user, requests } = await boot((options, n) => [LOOP, n === 1 && reply(options), DONE][n])
    await user.ask()
    assert.deepEqual([requests.length, user.ending], [count, 'completed'])
  }
  const { user, requests } = await boot((_, n) => (n ? { text: '好。' } : LOOP))
  assert.match((await user.ask()).answer, /本轮已停止：模型始终没有给出有内容的回答/)
  assert.equal(requests.length, 4)
})

test('a step that is only announced after a reminder gets one further request', async () => {
  const announced = { text: '根因是没有加锁。接下来我会修改 stock.py 并跑测试。' }
  const { user, requests } = await boot([silent(1), silent(2), silent(3), announced, announced, announced])
  await user.ask()
  assert.deepEqual([requests.length, user.ending], [5, 'completed'])
  assert.match(user.notices.at(-1).text, /用户同意/)
  await user.ask()
  assert.equal(requests.length, 6, "a reply to the user's own message stands")
})

test("a goal's prompt gives the language and the allowance", async () => {
  const fromGoal = text => ({
    ...userMessage(
      `<goal_round>\nObjective: "${text}"\nRound: 1/256\n\nContinue working toward the objective.\n</goal_round>`,
    ),
    source: { kind: 'goal' },
  })
  const copies = { text: '我要按时交作业。\n'.repeat(100) }
  const { user } = await boot([copies, LOOP, DONE])
  for (const text of ['把“我要按时交作业。”写 100 遍', '修一下超卖的问题']) {
    user.agent.followup(fromGoal(text))
    await user.agent.whenIdle()
  }
  assert.equal(textOf(user.replies[0]), copies.text)
  assert.match(user.notices[0].text, /陷入了重复/)
})

test('a provider that rejects our temperature costs a request, not the turn', async () => {
  const { user, requests } = await boot((options, n) => (options.temperature ? FAILED : n < 2 ? LOOP : DONE))
  assert.equal((await user.ask()).answer, ANSWER)
  assert.deepEqual(each(requests, 'temperature'), [undefined, undefined, 1, undefined])
})

test("the last try goes to fallbackModel, and the user's own returns after an answer or a Stop", async () => {
  for (const stop of [false, true]) {
    const { user, requests } = await boot(
      (options, n) => {
        if (stop && options.model === 'big') user.agent.cancel({ kind: 'user' })
        return n < 3 ? LOOP : DONE
      },
      { fallbackModel: 'big' },
    )
    await (await user.ask()).ask()
    assert.deepEqual(each(requests, 'model'), ['model', 'model', 'model', 'big', 'model'])
    assert.match(user.rows.at(-1), /改用 big/)
  }
})

test('a fallbackModel that does not exist is reported and skipped', async () => {
  for (const config of [
    { fallbackModel: 'unknown' },
    { fallbackModel: 'gone' },
    { fallbackModel: 'a', fallbackProvider: 'nobody' },
  ]) {
    const { user, requests } = await boot(
      (options, n) => (options.model === 'gone' ? FAILED : n < 3 ? LOOP : DONE),
      config,
    )
    assert.equal((await user.ask()).answer, ANSWER)
    assert.equal(requests.at(-1).options.model, 'model')
    assert.match(printed.at(-1), new RegExp(`^fallbackModel ${config.fallbackModel} 不存在`))
  }
})
