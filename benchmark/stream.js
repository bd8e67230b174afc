// What an `llm/stream` listener adds to a chunk, on real Cordis.

import { symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { boot, chunksOf } from '../__test__/support/loop.js'
import * as guard from '../js/index.js'
import { cached, hostPackages, run } from '../scripts/tools.js'
import { healthyText, table, timeAll } from './measure.js'

const text = healthyText(process.argv[2])

const passThrough = {
  /** @param {import('../js/dsh.js').Context} ctx */
  apply: ctx =>
    ctx.on('llm/stream', async function* (_options, next) {
      for await (const chunk of next()) yield chunk
    }),
}

async function repeatGuard() {
  const folder = cached('dsh-repeat-guard', folder => {
    run('npm', [
      'install',
      '--prefix',
      folder,
      '--ignore-scripts',
      '--legacy-peer-deps',
      '--loglevel=error',
      'dsh-repeat-guard@0.1.4',
    ])
    symlinkSync(
      join(hostPackages(), 'node_modules', '@deepseek-ai'),
      join(folder, 'node_modules', '@deepseek-ai'),
      'junction',
    )
  })
  const module = await import(
    pathToFileURL(createRequire(join(folder, 'package.json')).resolve('dsh-repeat-guard')).href
  )
  return module.default ?? module
}

/**
 * A function that streams chunks through DSH's `llm` service with `plugin` loaded.
 * @param {any} plugin
 */
async function streamer(plugin) {
  // The default ceiling would cut the longest text.
  const config = plugin === guard ? { maxReasoningTokens: 1_000_000 } : {}
  const { ctx, user } = await boot([], config, { plugin, invariants: false })
  /** @type {object[]} */
  let source = []
  // The innermost listener stands in for the model, so that little else is in the measured time.
  ctx.on('llm/stream', async function* () {
    for (const chunk of source) yield chunk
  })
  const options = Object.freeze({ provider: 'scripted', model: 'model', messages: [], sessionId: user.agent.id })
  return async (/** @type {object[]} */ chunks) => {
    source = chunks
    let count = 0
    for await (const _ of ctx.llm.stream(options)) count++
    if (count !== chunks.length) throw new Error('the stream was cut, so its time says nothing')
  }
}

const [none, bare, ours, peer] = [
  await streamer(null),
  await streamer(passThrough),
  await streamer(guard),
  await streamer(await repeatGuard()),
]

const rows = []
for (const language of /** @type {const} */ (['zh', 'en'])) {
  for (const [length, size, rounds, channel = 'reasoning'] of [
    [8000, 4, 400],
    [400_000, 4, 20],
    [400, 4, 2000],
    [8000, 1, 100],
    [400_000, 4000, 60],
    [1_000_000, 4, 10],
    [1_000_000, 4, 10, 'arguments'],
  ]) {
    // Rounds take turns on many texts, as a processor that has learnt one reads it faster.
    const all = text(language, Math.max(length, 400_000))
    const streams = Array.from({ length: Math.floor(all.length / length) }, (_, at) => {
      const said = all.slice(at * length, (at + 1) * length)
      const reply =
        channel === 'reasoning' ? { reasoning: said, text: 'Done.' } : { calls: [['write', { content: said }]] }
      // Off the wire, each chunk's text is a string of its own, not a slice of a long one.
      return JSON.parse(JSON.stringify(chunksOf({ ...reply, size })))
    })
    const inTurn =
      (/** @type {typeof ours} */ stream, round = 0) =>
      () =>
        stream(streams[round++ % streams.length])
    const times = await timeAll({ none: inTurn(none), bare: inTurn(bare), ours: inTurn(ours) }, rounds)
    const added = (/** @type {number} */ time) => (time - times.none) / (length / size)
    const row = [
      `${language} ${channel}`,
      length,
      size,
      added(times.bare),
      added(times.ours),
      added(times.ours) / added(times.bare),
    ]
    const compared = length === 8000 && size === 4 && (await timeAll({ peer: () => peer(streams[0]) }, 20)).peer
    rows.push([...row, ...(compared ? [added(compared), added(compared) / added(times.ours)] : ['', ''])])
  }
}
table('Nanoseconds added per chunk', [
  ['Text', 'Characters', 'Per chunk', 'Pass-through', 'Ours', 'Ours ÷ pass-through', 'dsh-repeat-guard', 'It ÷ ours'],
  ...rows,
])
