// How a stopped turn looks to CI, a goal and a parent agent, beside the same script with no plugin.

import assert from 'node:assert/strict'
import { after, before, describe, test } from 'node:test'
import { cli } from './support/cli.js'
import { Dsh, versions } from './support/dsh.js'
import { ANSWER, THOUGHT, chant, englishChant } from './support/texts.js'

const TASK = '修一下超卖的问题。'
/** With no plugin, a loop runs until it is out of tokens. */
const ENDLESS = { reasoning: THOUGHT + chant(400), maxTokens: true }
const WITHOUT = { env: { DSH_COT_GUARD: 'off' } }

for (const version of versions) {
  describe(`DSH ${version}`, () => {
    const dsh = new Dsh(version)
    before(() => dsh.install())
    after(() => dsh.remove())

    test('a stopped turn exits 1, with the reason on both streams, and scan knows its cuts', async () => {
      const script = () => ({ reasoning: 'Easy.', text: `Fixing.\n${englishChant(400)}`, maxTokens: true })
      const others = [{ id: 'llm-deepseek', config: { retryPolicy: { mode: 'always' } } }]
      const { stdout, stderr, status, requests } = await dsh.turn('Fix the stale price.', script, { others })
      assert.match(stdout, /^Fixing\.[^]{0,80}\n\n\[cot-guard\] This turn was stopped/)
      assert.match(stderr, /^dsh: \w+: \[cot-guard\] This turn was stopped: the model kept looping\.$/m)
      assert.deepEqual([status, requests.length], [1, 4])
      assert.deepEqual(
        requests.map(({ body }) => body.temperature),
        [undefined, 1, undefined, 1],
      )
      const { records } = cli(['scan', '--json'], { env: { DSH_HOME: dsh.home } })
      assert.deepEqual(
        records.filter(({ shape }) => shape).map(({ kind, shape }) => `${kind} ${shape}`),
        Array(4).fill('cut chant'),
      )
      assert.equal((await dsh.turn('Fix the stale price.', script, WITHOUT)).status, 1)
    })

    test('--json does not say completed', { skip: version.startsWith('0.1') && 'it has no --json' }, async () => {
      const { stdout, status } = await dsh.turn(TASK, () => ENDLESS, { args: ['--json'] })
      assert.ok(
        status === 1 && /本轮已停止/.test(stdout) && !/"completed"/.test(stdout.match(/.*turn.end.*/i)[0]),
        stdout,
      )
    })

    test('a wait is stopped at its limit, unless DSH reports a live job', async () => {
      const start = { name: 'bash', arguments: { command: 'sleep 120', description: 'Build', run_in_background: true } }
      const poll = { calls: [{ name: 'job_list', arguments: {} }] }
      const options = { config: { maxStalledSteps: 2 }, env: { DSH_PERMISSION_MODE: 'danger-full-access' } }
      const kill = { calls: [{ name: 'job_kill', arguments: { job_id: 'bash-1' } }] }
      const live = await dsh.turn(
        TASK,
        [{ calls: [start] }, ...Array.from({ length: 30 }, () => poll), kill, { text: ANSWER }],
        options,
      )
      assert.equal(live.status, 0, JSON.stringify(live.requests[2].body.messages.slice(-4)))
      assert.equal((await dsh.turn(TASK, (_, n) => (n < 30 ? poll : { text: ANSWER }), options)).status, 1)
    })

    test('a goal halts after one stop, with our reason', async () => {
      const bare = await dsh.converse([`/goal ${TASK}`], () => ENDLESS, WITHOUT)
      const { goal, requests } = await dsh.converse([`/goal ${TASK}`], () => ENDLESS)
      assert.deepEqual([goal.roundsStarted, goal.activation, requests.length], [bare.goal.roundsStarted, 'disarmed', 4])
      assert.match(goal.blockedReason.message, /模型一再陷入循环/)
    })

    test('a parent hears that its subagent failed, in words that it can act on', async () => {
      const delegate = {
        name: 'subagent',
        arguments: { description: 'look', prompt: '查一下库存代码。', run_in_background: false },
      }
      const isChild = request => !request.messages.some(({ text }) => text.includes(TASK))
      const heard = async options => {
        const failure = /run failed|failed before|token limit|out of room/
        const script = (request, n) => {
          if (isChild(request)) return ENDLESS
          if (n === 0) return { calls: [delegate] }
          // DSH 0.2 runs a subagent beside its parent, which therefore waits for it.
          const wait = { name: 'glob', arguments: { pattern: `*.${n}` } }
          return failure.test(JSON.stringify(request.body.messages.slice(2)))
            ? { text: ANSWER }
            : { calls: [wait], pauseMs: 200 }
        }
        const { requests, status } = await dsh.turn(TASK, script, options)
        assert.equal(status, 0)
        return JSON.stringify(requests.findLast(request => !isChild(request)).body.messages.slice(2))
      }
      assert.match(await heard(WITHOUT), /token limit|out of room/)
      const told = await heard()
      assert.match(told, /(run failed|failed before).*子 agent 失败了.*拆小/)
      assert.doesNotMatch(told, /cot-guard off/)
    })
  })
}
