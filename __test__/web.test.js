// The packed plugin in `dsh web`, as a user sees it. Screenshots go to `.cache/screenshots`.

import assert from 'node:assert/strict'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { NPM_HOST, root } from '../scripts/tools.js'
import { Dsh } from './support/dsh.js'
import { startModel } from './support/model.js'
import { ANSWER, THOUGHT, chant, prose } from './support/texts.js'
import { openWeb } from './support/web.js'

const LOOP = { reasoning: THOUGHT + chant(300) }
const dsh = new Dsh(NPM_HOST, 'web')
const script = []
let model, web

const see = text => web.page.getByText(text).last().waitFor()
const shoot = name => web.page.screenshot({ path: join(root, '.cache', 'screenshots', `${name}.png`) })

/** Sends a message, lets the model give `replies`, and waits for `text` and the turn's end. */
async function turn(message, replies, text = replies.at(-1).text) {
  script.push(...replies)
  await web.send(message)
  await see(text)
  await web.page.getByRole('button', { name: 'Send message' }).waitFor()
}

before(async () => {
  await dsh.install()
  model = await startModel(() => script.shift())
  web = await openWeb(dsh, model.url)
})

after(async () => {
  await web?.close()
  model?.close()
  dsh.remove()
})

test('/cot-guard answers in a new chat, and no model is asked', async () => {
  await web.send('/cot-guard ')
  await see(/guarding; cuts in this session: 0/)
  assert.equal(model.requests.length, 0)
  await shoot('new-chat')
})

test('a cut turn says so and finishes', async () => {
  await turn('秒杀时库存变成了负数，修一下。', [LOOP, { text: ANSWER }])
  await see(/已截断思考.*自动继续/)
  assert.equal(await web.page.getByText('（写）').count(), 0)
  await shoot('cut')
})

test('/cot-guard and /cot-guard last answer in the chat', async () => {
  await web.send('/cot-guard ')
  await see(/防护已开启/)
  await web.send('/cot-guard last')
  await see(/最近一次/)
  await shoot('commands')
})

test('a turn that keeps looping fails with its reason, and a queued prompt still runs', async () => {
  const first = model.requests.length
  script.push({ ...LOOP, pauseMs: 60 }, LOOP, LOOP, LOOP)
  await web.send('再检查一遍回补库存的路径。')
  while (!model.requests[first]) await sleep(50)
  await turn('然后总结一下。', [{ text: '排队的消息也执行了。' }])
  await see(/本轮已停止.*\/cot-guard off/)
  await see(/This turn failed/)
  await shoot('stopped')
})

test('off, observe and on switch the session', async () => {
  for (const [word, state, requests] of [
    ['off', '防护已停用', 1],
    ['observe', '仅观察', 1],
    ['on', '防护已开启', 2],
  ]) {
    await web.send(`/cot-guard ${word}`)
    await see(new RegExp(`^${state}.*子 agent`))
    const before = model.requests.length
    const answer = { text: `在 ${word} 下完成。` }
    await turn('再来一次。', requests === 1 ? [{ ...LOOP, ...answer }] : [LOOP, answer])
    assert.equal(model.requests.length - before, requests)
  }
})

test('/cot-guard cut ends a stream by hand', async () => {
  const missed = model.requests.length
  script.push({ reasoning: prose(100_000), pauseMs: 20 }, { text: '手动截断之后完成。' })
  await web.send('再想一想。')
  while (!model.requests[missed]?.sent) await sleep(50)
  await web.send('/cot-guard cut')
  await see('手动截断之后完成。')
  assert.ok(model.requests[missed].aborted)
})

test('edited settings apply without a restart, and a lowered effort does not stick', async () => {
  dsh.configure({ downgradeReasoningEffort: 'low', maxResume: 1 })
  while (!web.output().includes('maxResumes')) await sleep(100)
  const first = model.requests.length
  await turn('最后一次。', [LOOP, LOOP, { text: '降低强度后完成。' }])
  await turn('下一轮。', [{ text: '恢复强度后完成。' }])
  assert.deepEqual(
    model.requests.slice(first).map(({ body }) => body.reasoning_effort),
    ['high', 'high', 'low', 'high'],
  )
})

test('a relapse in a large context is compacted, and neither the fallback nor our temperature sticks', async () => {
  dsh.configure({ compactOnRelapse: true, fallbackModel: 'deepseek-v4-pro', maxResumez: 1 })
  while (!web.output().includes('maxResumez')) await sleep(100)
  await turn(prose(200_000), [{ text: '长文读完了。' }])
  await turn('好。', [{ text: '还有别的吗？' }])
  const first = model.requests.length
  await turn('总结一下。', [
    LOOP,
    LOOP,
    LOOP,
    { text: '## Primary Request\n- Summarize the text.' },
    { text: '备用模型完成了。' },
  ])
  await see(/已让 DSH 压缩/)
  await shoot('ladder')
  await turn('谢谢。', [{ text: '换回来了。' }])
  const [own, ...later] = model.requests.slice(first).map(({ body }) => `${body.model} ${body.temperature}`)
  assert.deepEqual(later.slice(-2), ['deepseek-v4-pro undefined', own])
})
