// Session logs as DSH writes them, for cases that would take a real host too long.

/**
 * The lines of a log, in batches as DSH flushes them: each would be one zstd frame.
 * A step is `{ user?, reasoning?, text?, calls?: [{ name, arguments, result }], finish?, model?, at? }`.
 * One with `user` starts a turn, and `at` sets the clock. `after` holds `[type, data]` of events after the reply.
 */
export function* logBatches(version, id, steps) {
  let [seq, time, turn, step] = [0, Date.UTC(2026, 8, 1), 0, 0]
  const event = (type, data, more) => ({ type, seq: seq++, time: (time += 20), data, ...more })
  const message = (type, data) => event(type, data, { surfaceOp: 'append' })
  const batch = events => events.map(each => `${JSON.stringify(each)}\n`).join('')
  const endTurn = () => (turn > 0 ? [event('turn/end', { turn, reason: { kind: 'completed' } })] : [])

  yield batch([{ type: 'session', version, id, createdAt: time, cwd: '/work' }])
  for (const { user, reasoning, text, calls = [], finish, model = 'scripted', at, after = [] } of steps) {
    time = at ?? time
    const opening = user === undefined ? [] : [...endTurn(), event('turn/start', { turn: ++turn })]
    step = user === undefined ? step + 1 : 1
    opening.push(event('step/start', { turn, step }))
    if (user !== undefined)
      opening.push(
        message('user/message', { content: [{ type: 'text', text: user }], source: { kind: 'user' }, role: 'user' }),
      )
    yield batch(opening)

    const callId = index => `call_${turn}_${step}_${index}`
    const content = [
      ...Object.entries({ reasoning, text }).flatMap(([type, said]) => (said ? [{ type, text: said }] : [])),
      ...calls.map(({ name, arguments: args }, index) => ({
        type: 'tool-call',
        id: callId(index),
        name,
        arguments: args,
      })),
    ]
    const stream = streamOf(content, finish ?? (calls.length > 0 ? 'tool-calls' : 'stop'), version, time)
    const row = ({ type, time0, chunk, ...data }) =>
      chunk
        ? event('assistant/chunk', { turn, step, chunk })
        : { type, seq0: (seq += data.dt.length + 1) - data.dt.length - 1, time0, data: { turn, step, ...data } }
    if (version === 0) yield batch(stream.map(row))
    const said = { role: 'assistant', content, source: { kind: 'model', model } }
    yield batch([
      message('assistant/message', { turn, step, message: said, stream: version === 0 ? undefined : stream }),
      ...calls.map(({ name, arguments: args }, index) =>
        event('tool/call', { turn, step, callId: callId(index), name, arguments: args }),
      ),
    ])

    const results = calls.map(({ result = '' }, index) => {
      const body = { toolCallId: callId(index), content: [{ type: 'text', text: result }], isError: false }
      const answer =
        version < 4 ? { role: 'user', content: [{ type: 'tool-result', ...body }] } : { role: 'tool', ...body }
      return message('tool/result', { turn, step, message: answer })
    })
    yield batch([...results, ...after.map(([type, data]) => event(type, data)), event('step/end', { turn, step })])
  }
  yield batch(endTurn())
}

export function logText(version, id, steps) {
  return [...logBatches(version, id, steps)].join('')
}

function streamOf(content, kind, version, time) {
  const chunk = body => ({ type: 'chunk', time, chunk: body })
  const blocks = content.map((block, index) => {
    // About a token each.
    const pieces = (block.text ?? block.arguments).match(/\p{sc=Han}{1,2}|\P{sc=Han}{1,4}/gsu) ?? []
    const dt = pieces.slice(1).map((piece, at) => (piece.charCodeAt(0) + at * at) % 41)
    const packed = block.type === 'tool-call' ? { id: block.id, name: block.name, args: pieces } : { texts: pieces }
    const deltas = { type: `${block.type}-chunks`, time0: time, index, dt, ...packed }
    return [
      chunk({ type: 'block-start', index, blockType: block.type }),
      deltas,
      chunk({ type: 'block-end', index, block }),
    ]
  })
  // Chat completions keeps every block open until the reply ends.
  const ordered =
    version < 4 ? [...blocks.flatMap(block => block.slice(0, 2)), ...blocks.map(block => block[2])] : blocks.flat()
  return [...ordered, chunk({ type: 'finish', reason: { kind } })]
}
