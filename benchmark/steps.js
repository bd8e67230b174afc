// What happens once a step: anchors, tool results, and a long history.

import { boot, chunksOf, userMessage } from '../__test__/support/loop.js'
import { healthyText, median, table, timeAll } from './measure.js'
import { newMachine } from './replay.js'

const text = healthyText(process.argv[2])
const machine = newMachine({ maxReasoningTokens: 0 })
const rows = []

let turn = 0
for (const language of /** @type {const} */ (['zh', 'en'])) {
  for (const length of [4000, 40_000]) {
    const all = text(language, 400_000)
    const times = Array.from({ length: 300 }, (_, round) => {
      const from = (round * length) % (all.length - length)
      machine.handle({ turn: { number: ++turn } })
      machine.handle({ request: { summary: false, adapter: 'deepseek' } })
      machine.handle({ delta: { index: 0, kind: 'reasoning', text: all.slice(from, from + length) } })
      machine.handle({ delta: { index: 1, kind: 'tool-call', text: '{}', tool: 'read' } })
      const start = performance.now()
      machine.handle({ blockEnd: { index: 0 } })
      machine.handle({ finish: { ending: 'normal', signed: false, nowMs: 0 } })
      machine.handle({ boundary: { place: 'nextStep', nowMs: 0, busy: false, hostReminds: false } })
      return (performance.now() - start) * 1000
    })
    rows.push([`A step's end with anchors, ${length} characters, ${language}`, median(times)])
  }
}

const { ctx, user } = await boot(() => ({ text: 'Done.' }), {}, { invariants: false })
const accept = async () => ({ kind: 'accept' })
const afterTool = (/** @type {string} */ content, /** @type {string} */ result) => {
  const call = { agent: user.agent, name: 'write', arguments: { path: 'a.txt', content } }
  const outcome = { isError: false, content: [{ type: 'text', text: result }] }
  return () => {
    ctx.emit('agent/inbox/claimed', {
      agent: user.agent,
      message: { content: [], source: { kind: 'plugin' } },
      turn: ++turn,
    })
    return ctx.waterfall('tools/post-execute', call, outcome, accept)
  }
}
/** @type {object[]} */
let source = []
ctx.on('llm/stream', async function* () {
  yield* source
})
const request = (/** @type {number} */ count, /** @type {object[]} */ chunks) => {
  const options = {
    provider: 'scripted',
    model: 'model',
    sessionId: user.agent.id,
    messages: Array.from({ length: count }, () => userMessage('Go on.')),
  }
  return async () => {
    source = chunks
    for await (const _ of ctx.llm.stream(options));
  }
}
const megabyte = (/** @type {'zh' | 'en'} */ language) => text(language, 1_000_000)
const prompt = userMessage(megabyte('en'))
const times = await timeAll(
  {
    'A small call and result': afterTool('a', 'ok'),
    'A call with a million characters of arguments': afterTool(megabyte('en'), 'ok'),
    'A reply of 50,000 blocks': request(
      2,
      Array.from({ length: 50_000 }, (_, index) =>
        chunksOf({ text: `${index}`, size: 9 })
          .slice(0, 3)
          .map(chunk => ({ ...chunk, index })),
      )
        .flat()
        .concat(chunksOf({})),
    ),
    'A million characters of result, en': afterTool('a', megabyte('en')),
    'A million characters of result, zh': afterTool('a', megabyte('zh')),
    'A message of a million characters': () =>
      ctx.emit('agent/inbox/claimed', { agent: user.agent, message: prompt, turn: ++turn }),
  },
  20,
)
const short = chunksOf({ text: 'Done.' })
const histories = await timeAll(
  { 'A short reply to 2 messages': request(2, short), 'A short reply to 2,000 messages': request(2000, short) },
  2000,
)
rows.push(...Object.entries({ ...times, ...histories }).map(([name, time]) => [name, time / 1000]))
table('Once a step', [['What', 'µs'], ...rows])
