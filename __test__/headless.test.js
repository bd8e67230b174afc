// The packed plugin in the real `dsh` command, on every version under test.

import assert from 'node:assert/strict'
import { globSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { Dsh, versions } from './support/dsh.js'
import { ANSWER, FINDING, THOUGHT, chant } from './support/texts.js'

const TASK = '修一下超卖的问题。'
const LOOP = { reasoning: THOUGHT + chant() }
const DONE = { text: ANSWER }
const look = n => ({ name: 'glob', arguments: { pattern: `*.${n}` } })
const notices = request =>
  request.messages.filter(({ role, text }) => role === 'user' && /\[(cot-guard|思考节拍)\]/.test(text))

for (const version of versions) {
  describe(`DSH ${version}`, () => {
    const dsh = new Dsh(version)
    before(() => dsh.install())
    after(() => dsh.remove())

    test('a chant is aborted and gone from history, and the turn reaches its answer', async () => {
      const { stdout, stderr, status, requests } = await dsh.turn(TASK, [{ ...LOOP, pauseMs: 5 }, DONE])
      assert.deepEqual([stdout, status, requests.length], [`${ANSWER}\n`, 0, 2])
      assert.ok(requests[0].aborted && requests[0].sent < LOOP.reasoning.length)
      const [kept, notice] = requests[1].messages.slice(-2)
      assert.ok(kept.reasoning.startsWith(THOUGHT.trimEnd()) && kept.reasoning.length < THOUGHT.length + 100)
      assert.match(notice.text, /陷入了重复/)
      assert.ok(!kept.reasoning.includes('cot-guard') && !requests[1].aborted)
      assert.equal(stderr.match(/^\[cot-guard\] 思考中出现/gm).length, 1)
    })

    test('a call written as text and a spent max_tokens are both resumed', async () => {
      const asText = {
        text: '先找文件。\n<tool_call>\n{"name": "glob", "arguments": {"pattern": "*.go"}}\n</tool_call>',
      }
      const { stdout, status, requests } = await dsh.turn(TASK, [
        asText,
        { reasoning: THOUGHT, maxTokens: true },
        { calls: [look(1)] },
        DONE,
      ])
      assert.deepEqual([stdout, status], [`${ANSWER}\n`, 0])
      assert.equal(requests[1].messages.at(-2).text.trim(), '先找文件。')
    })

    test('anchors, a reminder and a lowered effort reach the model, and the log is flushed', async () => {
      const script = [
        { reasoning: THOUGHT, calls: [look(1), look(2)] },
        ...[3, 4].map(n => ({ reasoning: '再找找。', calls: [look(n)] })),
        DONE,
      ]
      const logPath = join(dsh.folder, 'logs', 'events.jsonl')
      const { status, requests } = await dsh.turn(TASK, script, {
        config: { logPath: '~/logs/events.jsonl', downgradeReasoningEffort: 'low' },
        env: { HOME: dsh.folder, USERPROFILE: dsh.folder },
      })
      assert.equal(status, 0)
      const [anchors, reminder] = notices(requests[3])
      assert.ok(anchors.text.includes(FINDING.slice(0, -1)) && reminder.text.includes('[思考节拍]'))
      assert.deepEqual(
        requests.slice(2).map(({ body }) => body.reasoning_effort ?? body.output_config.effort),
        ['high', 'low'],
      )
      const { system = requests[0].messages[0].text } = requests[0].body
      assert.match(system[0].text ?? system, /让用户看到进展.*\s*$/)
      assert.deepEqual(readFileSync(logPath, 'utf8').match(/(?<="kind":")[^"]+/g), [
        'loaded',
        'anchors',
        'no-conclusion-streak',
      ])
    })

    test('rejected arguments are named, and the stall ends in words', async () => {
      const { stdout, status, requests } = await dsh.turn(
        TASK,
        (_, n) => ({ calls: [{ name: 'glob', arguments: { path: `${n}` } }] }),
        { config: { maxStalledSteps: 4 } },
      )
      assert.match(notices(requests.at(-1))[0].text, /`glob`.*`pattern`/)
      assert.match(stdout, /本轮已停止.*maxStalledSteps/)
      assert.deepEqual([status, requests.length], [1, 5])
    })

    test("a subagent's loop is cut too", async () => {
      const delegate = {
        name: 'subagent',
        arguments: { description: 'look', prompt: '查一下库存代码。', run_in_background: false },
      }
      const isChild = request => !request.messages.some(({ text }) => text.includes(TASK))
      // DSH 0.2 runs a subagent beside its parent, which therefore takes its time.
      const script = (request, n) => {
        if (isChild(request)) return notices(request).length > 0 ? { text: '查完了。' } : LOOP
        return n === 0 ? { calls: [delegate] } : { ...DONE, pauseMs: 400 }
      }
      const { stdout, requests } = await dsh.turn(TASK, script)
      assert.equal(stdout, `${ANSWER}\n`)
      assert.deepEqual(requests.filter(request => notices(request).length > 0).map(isChild), [true])
    })

    test('a block pasted from an old plugin loads, and that plugin is named', async () => {
      const old = join(dsh.folder, 'dsh-repeat-guard', 'index.mjs')
      mkdirSync(dirname(old))
      writeFileSync(old, 'export function apply() {}')
      const others = [{ insert: [{ id: 'old', name: old }] }]
      const { stdout, stderr } = await dsh.turn(TASK, [LOOP, DONE], {
        config: { fragments: ['好。'], threshold: 1, count: 7 },
        others,
      })
      assert.equal(stdout, `${ANSWER}\n`)
      assert.match(stderr, /unknown setting fragments.*phrases[^]*unknown setting count/)
      assert.equal(stderr.match(/also loaded: dsh-repeat-guard/g).length, 1)
    })

    test('a broken or missing binary costs one line, not the turn', async () => {
      const [binary] = globSync(join(dsh.profileFolder, 'node_modules', 'dsh-cot-guard', 'js', '*.node'))
      // The file is a hard link into pnpm's store, so it is moved rather than overwritten.
      renameSync(binary, `${binary}.good`)
      for (const damage of [() => writeFileSync(binary, 'not a library'), () => rmSync(binary)]) {
        damage()
        const { stdout, stderr, status } = await dsh.turn(TASK, [DONE])
        assert.deepEqual([stdout, status, stderr.match(/dsh-cot-guard is not working/g).length], [`${ANSWER}\n`, 0, 1])
      }
      renameSync(`${binary}.good`, binary)
    })
  })
}
