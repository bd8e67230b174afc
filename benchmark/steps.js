// What happens once a step: anchors, tool results, and a long history.

import { boot, chunksOf, userMessage } from '../__test__/support/loop.js'
import { native } from '../js/native.js'
import { healthyText, median, table, timeAll } from './measure.js'

const text = healthyText(process.argv[2])
const core = native()
const session = new core.Session(new core.Plugin('{"maxReasoningTokens": 0}'), 'benchmark', 'en')
const rows = []

let turn = 0
for (const language of /** @type {const} */ (['zh', 'en'])) {
  for (const length of [4000, 40_000]) {
    const all = text(language, 400_000)
    const times = Array.from({ length: 300 }, (_, round) => {
      const from = (round * length) % (all.length - length)
      session.enterTurn(++turn)
      const reply = /** @type {number} */ (session.beginReply().reply)
      core.focus(reply, 0, true)
      core.push(reply, all.slice(from, from + length))
      core.startCall(reply)
      const start = performance.now()
      session.finish(reply, false, 0)
      session.nextStep(false)
      const took = performance.now() - start
      session.release(reply)
      return took * 1000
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
    ctx.emit('agent/inbox/claimed', { agent: user.agent, message: { source: { kind: 'plugin' } }, turn: ++turn })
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
    'A million characters of arguments': afterTool(megabyte('en'), 'ok'),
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
