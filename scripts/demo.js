// `npm run demo`: the same turn in the real DSH, without the guard and with it.

import { Dsh } from '../__test__/support/dsh.js'
import { ANSWER, THOUGHT, chant } from '../__test__/support/texts.js'
import { build } from './tools.js'

const TASK = '秒杀时库存变成了负数，修一下。'
const script = [{ reasoning: THOUGHT + chant(6000), maxTokens: true }, { text: ANSWER }]

/** @param {string} text */
const ending = text => `…${text.slice(-44).replaceAll('\n', '↵')}`

build()
const dsh = new Dsh()
try {
  await dsh.install()
  console.log(`\n$ dsh --profile headless "${TASK}"`)
  console.log(`The scripted model thinks for ${THOUGHT.length} characters, then chants: ${ending(chant(12))}`)

  for (const [title, env] of /** @type {const} */ ([
    ['Without the guard', { DSH_COT_GUARD: 'off' }],
    ['With the guard', {}],
  ])) {
    const { requests, stdout, stderr, status } = await dsh.turn(TASK, script, { env })
    const [first, second] = requests
    console.log(`\n── ${title} ──`)
    console.log(
      `model wrote    ${first.sent} characters, ${first.aborted ? 'then the request was aborted' : 'until it ran out of tokens'}`,
    )
    if (second) {
      const [kept, notice] = second.messages.slice(-2)
      console.log(`stderr         ${stderr.trim()}`)
      console.log(`history keeps  ${ending(kept.reasoning)}`)
      console.log(`model is told  ${notice.text.split('\n')[0]}`)
    }
    console.log(`answer         ${stdout.trim() || '(none)'}`)
    console.log(`exit status    ${status}`)
  }
} finally {
  dsh.remove()
}
