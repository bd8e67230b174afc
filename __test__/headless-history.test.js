// What history holds after a cut, a cleaning or a compaction, in the real `dsh` command.

import assert from 'node:assert/strict'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { Dsh, versions } from './support/dsh.js'
import { ANSWER, FINDING, THOUGHT, chant, prose } from './support/texts.js'

const TASK = '修一下超卖的问题。'
const LOOP = { reasoning: THOUGHT + chant(400) }
const DONE = { reasoning: '改好了。', text: ANSWER }
const SUMMARY = { text: '## Primary Request and Intent\n- Fix the overselling.' }
const isSummary = ({ messages }) => /compaction engine/.test(messages.at(-1).text)

/** A route through `llm-pi-ai` as the default model. */
const piAi = api => baseURL => [
  {
    id: 'llm-pi-ai',
    config: {
      providers: {
        acme: {
          api,
          baseURL,
          apiKeyEnv: 'DEEPSEEK_API_KEY',
          models: [{ id: 'think', contextWindow: 200_000, maxTokens: 32_000, reasoningEfforts: { high: 'high' } }],
        },
      },
    },
  },
  { id: 'agent-default-model', config: { provider: 'acme', model: 'think' } },
]

for (const version of versions) {
  describe(`DSH ${version}`, () => {
    const dsh = new Dsh(version)
    before(() => dsh.install())
    after(() => dsh.remove())

    for (const api of ['openai-completions', 'anthropic-messages']) {
      test(`through llm-pi-ai the healthy thought reaches the model, and never as an answer (${api})`, async () => {
        for (const looping of [LOOP, { reasoning: THOUGHT, text: chant(400) }]) {
          const { stdout, stderr, requests } = await dsh.turn(TASK, (_, n) => (n < 2 ? looping : DONE), {
            others: piAi(api),
          })
          assert.equal(stdout, `${ANSWER}\n`, stderr)
          const { messages, body } = requests.at(-1)
          assert.equal(body.model, 'think')
          assert.ok(messages.some(({ role, text }) => role === 'user' && text.includes(THOUGHT.trim())))
          assert.ok(messages.every(({ role }) => role !== 'assistant'))
        }
      })
    }

    test("on DeepSeek's route every assistant message has one thought and none of our words, after a stop too", async () => {
      const { requests } = await dsh.converse([TASK, '再试一次。'], (_, n) => (n < 4 ? LOOP : DONE))
      const replies = requests[4].body.messages.filter(({ role }) => role === 'assistant')
      assert.equal(replies.length, 2)
      for (const { content, reasoning_content: thought } of replies)
        assert.ok(thought || content.filter(({ type }) => type === 'thinking').length === 1)
      assert.doesNotMatch(JSON.stringify(replies), /cot-guard/)
    })

    test('a chant in a file is never written', async () => {
      const write = { name: 'write', arguments: { file_path: 'chant.py', content: '# 好。执行。\n'.repeat(8000) } }
      const { stdout, requests } = await dsh.turn(TASK, [{ reasoning: THOUGHT, calls: [write] }, DONE])
      assert.deepEqual(
        [stdout, requests[0].aborted, existsSync(join(dsh.work, 'chant.py'))],
        [`${ANSWER}\n`, true, false],
      )
      assert.match(requests[1].messages.at(-1).text, new RegExp(`都没有执行[^]*${FINDING}`))
    })

    test('a cleaned session resumes with its record, and opens without us', async () => {
      const look = { name: 'glob', arguments: { pattern: '*.go' } }
      const old = { reasoning: THOUGHT + chant(900, ['嗯。', '再来。']) }
      const { id } = await dsh.converse(
        [TASK, TASK],
        [{ ...old, calls: [look] }, DONE, { text: old.reasoning, maxTokens: true }],
        { env: { DSH_COT_GUARD: 'off' } },
      )
      const cleaned = await dsh.converse(['继续。', '/cot-guard off'], [LOOP, DONE], { resume: id })
      const sent = JSON.stringify(cleaned.requests[1].body.messages)
      assert.ok(sent.split('再来。').length < 8 && /已经执行过/.test(sent))
      const { answers } = await dsh.converse(['/cot-guard'], [], { resume: id })
      assert.match(answers[0], /^防护已停用，本会话已截断 1 次/)
      const bare = await dsh.converse(['还在吗？'], [DONE], {
        resume: id,
        others: [{ id: 'cot-guard', disabled: true }],
      })
      assert.ok(JSON.stringify(bare.requests[0].body.messages).split('再来。').length < 8)
    })

    test('a summary that loops is never committed, and /compact gets a fresh try each time', async () => {
      const summaries = [...Array.from({ length: 3 }, () => ({ text: `## Primary Request\n${chant(400)}` })), SUMMARY]
      const script = request => (isSummary(request) ? summaries.shift() : { text: prose(3000) })
      const { answers, history } = await dsh.converse([TASK, '还有呢？', ...Array(4).fill('/compact')], script)
      assert.deepEqual(
        answers.map(answer => answer.startsWith('Compacted')),
        [false, false, false, true],
      )
      assert.doesNotMatch(JSON.stringify(history), /执行。/)
    })

    test('after an overflow the findings are handed over with the retry', async () => {
      const look = n => ({
        reasoning: n ? prose(3000) : THOUGHT,
        calls: [{ name: 'glob', arguments: { pattern: `*.${n}` } }],
      })
      const overflow = { status: 400, error: "This model's maximum context length is exceeded" }
      const { requests } = await dsh.turn(TASK, [look(0), look(1), look(2), overflow, SUMMARY, DONE])
      assert.match(requests[5].messages.at(-1).text, /<earlier-notes>[^]*没有加锁/)
    })

    test('compactOnRelapse compacts a large context once, and else the stop suggests /compact', async () => {
      const lines = [prose(200_000), '再看看别的。', TASK]
      const script = (request, n) => (isSummary(request) ? SUMMARY : n < 2 ? DONE : LOOP)
      const { requests } = await dsh.converse(lines, script, { config: { compactOnRelapse: true } })
      assert.deepEqual(requests.map(isSummary), [false, false, false, false, false, true, false])
      const last = JSON.stringify(requests.at(-1).messages)
      assert.ok(
        last.length < 40_000 &&
          last.includes(TASK) &&
          last.includes('再看看别的。') &&
          last.includes('<earlier-notes>'),
      )
      assert.match((await dsh.turn(lines[0].slice(0, 130_000), () => LOOP)).stdout, /\/compact/)
    })
  })
}
