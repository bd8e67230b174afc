// The side request of `enableLlmRefine`.

import { noticeMessage, offerOf } from './host.js'

/** @import { Agent, Context } from './dsh.js' */
/** @import { RefineRequest } from './protocol.js' */

/**
 * The model's answer, or nothing if it fails, is late, or the turn is stopped.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {RefineRequest} request
 * @param {AbortSignal} turnSignal
 * @returns {Promise<string | undefined>}
 */
export async function refine(ctx, agent, request, turnSignal) {
  if (turnSignal.aborted) return undefined
  const abort = new AbortController()
  const stop = () => abort.abort()
  const timer = setTimeout(stop, request.timeoutMs)
  turnSignal.addEventListener('abort', stop)
  // The limit holds even for an adapter that ignores its signal.
  const aborted = new Promise(resolve => abort.signal.addEventListener('abort', () => resolve(undefined)))
  try {
    return await Promise.race([ask(ctx, agent, request, abort.signal).catch(() => undefined), aborted])
  } finally {
    clearTimeout(timer)
    turnSignal.removeEventListener('abort', stop)
  }
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {RefineRequest} request
 * @param {AbortSignal} signal
 */
async function ask(ctx, agent, { system, prompt, maxTokens, effort, ...chosen }, signal) {
  const current = agent.session.requestHeader()?.config
  const route = { provider: chosen.provider || current?.provider || '', model: chosen.model || current?.model || '' }
  const offer = await offerOf(ctx, route)
  const messages = [noticeMessage(agent, { text: prompt, summary: 'cot-guard' })]
  // With no `sessionId`, the request passes our own listener untouched.
  const options = {
    ...route,
    ...(offer?.efforts.includes(effort) && { reasoningEffort: effort }),
    system,
    messages,
    maxTokens,
    signal,
  }
  let answer = ''
  for await (const chunk of ctx.llm.stream(options)) {
    if (chunk.type === 'text-delta') answer += chunk.text
    if (chunk.type === 'finish' && chunk.reason?.kind !== 'stop') return undefined
  }
  return answer
}
