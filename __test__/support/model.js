// A scripted model on loopback that speaks both of DSH's protocols.

import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'

/**
 * Starts the model. `script` is a list of replies, or a function of the request and its number.
 * A reply is `{ reasoning?, text?, calls?: [{ name, arguments }], maxTokens?, pauseMs? }`, or `{ status, error }` to fail.
 * Each request is recorded as `{ body, messages: [{ role, text, reasoning }], sent, aborted }`, where
 * `aborted` says that DSH hung up before the reply's last words. Only title requests go unrecorded.
 */
export async function startModel(script) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const body = JSON.parse(Buffer.concat(await incoming.toArray()).toString() || '{}')
    const request = { body, messages: (body.messages ?? []).map(plainMessage), sent: 0, aborted: false }
    let reply = { text: 'A title' }
    if (body.tools) {
      const number = requests.push(request) - 1
      reply =
        typeof script === 'function' ? script(request, number) : (script[number] ?? { text: 'The script has ended.' })
    }
    if (reply.status)
      return void response.writeHead(reply.status).end(JSON.stringify({ error: { message: reply.error } }))
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const protocol = incoming.url.includes('/messages') ? messagesEvents : chatEvents
    const events = [...protocol(reply, requests.length)]
    const length = events.reduce((sum, [, characters = 0]) => sum + characters, 0)
    response.on('close', () => (request.aborted = request.sent < length))
    for (const [event, characters = 0] of events) {
      if (response.destroyed) return
      response.write(event)
      request.sent += characters
      await sleep(reply.pauseMs ?? 1)
    }
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => {
    server.close()
    server.closeAllConnections()
  }
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close }
}

function plainMessage({ role, content, reasoning_content: reasoning }) {
  const blocks = Array.isArray(content) ? content : [{ text: content }]
  const all = key => blocks.map(block => block[key] ?? '').join('')
  return { role, text: all('text'), reasoning: reasoning ?? all('thinking') }
}

function pieces(text = '') {
  return text.match(/.{1,8}/gsu) ?? []
}

function* chatEvents({ reasoning, text, calls = [], maxTokens }, step) {
  const event = (delta, reason) =>
    `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }] })}\n\n`
  for (const piece of pieces(reasoning)) yield [event({ reasoning_content: piece }), piece.length]
  for (const piece of pieces(text)) yield [event({ content: piece }), piece.length]
  for (const [index, call] of calls.entries()) {
    const called = { name: call.name, arguments: '' }
    yield [event({ tool_calls: [{ index, id: `call_${step}_${index}`, type: 'function', function: called }] })]
    for (const piece of pieces(JSON.stringify(call.arguments)))
      yield [event({ tool_calls: [{ index, function: { arguments: piece } }] }), piece.length]
  }
  yield [event({}, maxTokens ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop')]
  yield ['data: [DONE]\n\n']
}

function* messagesEvents({ reasoning, text, calls = [], maxTokens }, step) {
  const event = (type, data) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`
  const usage = { input_tokens: 10, output_tokens: 10 }
  const blocks = [
    reasoning && [{ type: 'thinking', thinking: '' }, 'thinking_delta', 'thinking', reasoning],
    text && [{ type: 'text', text: '' }, 'text_delta', 'text', text],
    ...calls.map((call, index) => [
      { type: 'tool_use', id: `call_${step}_${index}`, name: call.name, input: {} },
      'input_json_delta',
      'partial_json',
      JSON.stringify(call.arguments),
    ]),
  ]
  yield [
    event('message_start', {
      message: { id: `msg_${step}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage },
    }),
  ]
  for (const [index, [start, type, key, content]] of blocks.filter(Boolean).entries()) {
    yield [event('content_block_start', { index, content_block: start })]
    for (const piece of pieces(content))
      yield [event('content_block_delta', { index, delta: { type, [key]: piece } }), piece.length]
    if (key === 'thinking')
      yield [event('content_block_delta', { index, delta: { type: 'signature_delta', signature: 'signed' } })]
    yield [event('content_block_stop', { index })]
  }
  yield [
    event('message_delta', {
      delta: { stop_reason: maxTokens ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn' },
      usage,
    }),
  ]
  yield [event('message_stop', {})]
}
