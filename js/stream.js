// Wraps one model stream: its chunks become the core's inputs, and the core's outputs its end.

import { reportFault } from './console.js'
import { FAILURE_CODE, nowMs } from './host.js'

/** @import { Chunk } from './dsh.js' */
/** @import { Machine } from './machine.js' */
/** @import { Output } from './protocol.js' */

/** @type {IteratorResult<Chunk>} */
const DONE = Object.freeze({ done: true, value: undefined })

/** @type {Record<string, string | undefined>} */
const DELTA_KINDS = { 'reasoning-delta': 'reasoning', 'text-delta': 'text', 'tool-call-delta': 'tool-call' }

/**
 * An iterator written by hand, as an async generator would double the cost of a chunk.
 * @implements {AsyncIterableIterator<Chunk>}
 */
export class GuardedStream {
  #machine
  #perform
  #upstream

  /** The type and index of the last delta. Others like it need only their text passed on. */
  #type = ''
  /** @type {number | undefined} */
  #index
  /** @type {Set<number>} The blocks that had deltas, whose ends only repeat them. */
  #streamed = new Set()
  /** @type {Map<number, Chunk>} Ends of blocks that the core may still change. */
  #held = new Map()
  /** @type {Chunk[]} Chunks that wait for the host, from `#sent` on. */
  #ready = []
  #sent = 0
  #unsigned = false
  /** We have ended the stream, so the provider's is no longer read. */
  #ended = false

  /** @type {((result: IteratorResult<Chunk> | Promise<IteratorResult<Chunk>>) => void) | undefined} */
  #resolve
  /** @type {((error: unknown) => void) | undefined} */
  #reject

  /**
   * @param {Machine} machine
   * @param {(outputs: readonly Output[]) => void} perform Does the outputs that are not about the stream.
   * @param {AsyncIterator<Chunk>} [upstream] None for a reply that is all ours.
   */
  constructor(machine, perform, upstream) {
    this.#perform = perform
    this.#machine = machine
    this.#upstream = upstream
    machine.begin(this)
  }

  [Symbol.asyncIterator]() {
    return this
  }

  /** @returns {Promise<IteratorResult<Chunk>>} */
  next() {
    if (this.#sent < this.#ready.length) return Promise.resolve(this.#take())
    // The promise is our own, so that `/cot-guard cut` can end a stream that has paused.
    return this.#ended ? Promise.resolve(DONE) : new Promise(this.#pull)
  }

  /** @returns {Promise<IteratorResult<Chunk>>} */
  async return() {
    this.#abandon()
    if (!this.#ended) await this.#upstream?.return?.()
    return DONE
  }

  /**
   * Does those of `outputs` that are about the stream.
   * @param {readonly Output[]} outputs
   * @param {Chunk} [chunk] The chunk that they answer, which the host does not have yet.
   */
  apply(outputs, chunk) {
    const isEnd = chunk?.type === 'block-end'
    const isLast = chunk?.type === 'finish'
    // An end counts as held until the outputs have had their say on it.
    if (isEnd) this.#held.set(chunk.index ?? 0, chunk)
    let holds = false
    // Text comes before the end that a cut gives its block.
    if (chunk && !isEnd && !isLast && outputs.some(endsStream)) this.#ready.push(chunk)
    for (const output of outputs) {
      if (output.type === 'hold') holds = true
      else if (output.type === 'close') this.#close(output.index, output.kind, output.text)
      else if (output.type === 'unsign') this.#unsigned = true
      else if (output.type === 'add') this.#add(output.index, output.text)
      else if (output.type === 'finish') this.#end({ kind: 'stop' })
      else if (output.type === 'discard')
        this.#end({ kind: 'error', failure: { code: FAILURE_CODE, message: output.message } })
    }
    if (this.#ended || !chunk || holds) return
    if (isEnd) this.#close(chunk.index ?? 0, '', null)
    else if (isLast && this.#unsigned) this.#ready.push({ type: 'finish', reason: chunk.reason })
    else this.#ready.push(chunk)
  }

  /**
   * @param {(result: IteratorResult<Chunk> | Promise<IteratorResult<Chunk>>) => void} resolve
   * @param {(error: unknown) => void} reject
   */
  #pull = (resolve, reject) => {
    this.#resolve = resolve
    this.#reject = reject
    this.#upstream?.next().then(this.#receive, this.#fail)
  }

  /** @param {IteratorResult<Chunk>} result */
  #receive = result => {
    if (this.#ended) return
    /** @type {Chunk | undefined} */
    const chunk = result.value
    const resolve = this.#resolve
    this.#resolve = undefined
    try {
      const text = chunk?.type === this.#type && chunk.index === this.#index && (chunk.text ?? chunk.argumentsDelta)
      if (typeof text === 'string') {
        const outputs = this.#machine.push(text)
        if (outputs.length === 0) return resolve?.(result)
        this.#answer(outputs, chunk)
      } else if (this.#machine.stream !== this) {
        return resolve?.(result)
      } else {
        this.#translate(result.done ? undefined : (chunk ?? { type: '' }))
      }
    } catch (error) {
      reportFault(error)
      this.#machine.broken = true
      this.#abandon()
      if (chunk) this.#held.delete(chunk.type === 'block-end' ? (chunk.index ?? 0) : -1)
      this.#ready.push(...this.#held.values(), ...(chunk ? [chunk] : []))
    }
    resolve?.(this.#sent < this.#ready.length ? this.#take() : this.next())
  }

  /** @param {unknown} error */
  #fail = error => {
    this.#abandon()
    this.#reject?.(error)
  }

  /**
   * Any chunk but a further delta of the same block. The host takes a stream that just ends, with no
   * chunk, for one that finished.
   * @param {Chunk} [chunk]
   */
  #translate(chunk) {
    const machine = this.#machine
    this.#type = ''
    this.#answer(machine.flush())
    if (this.#ended) return
    const { type, index = 0, block, usage } = chunk ?? { type: 'finish' }
    const [kind, text] = [DELTA_KINDS[type], chunk?.text ?? chunk?.argumentsDelta]
    /** @type {readonly Output[]} */
    let outputs = []
    if (kind && typeof text === 'string') {
      if (text) this.#streamed.add(index)
      this.#type = text ? type : ''
      this.#index = index
      outputs = [...machine.handle({ delta: { index, kind, text: '', tool: chunk?.name } }), ...machine.push(text)]
    } else if (type === 'block-start') {
      outputs = machine.handle({ blockStart: { index, kind: String(chunk?.blockType) } })
    } else if (type === 'block-end' && block) {
      // An adapter that does not stream gives the whole block here.
      const whole = { index, kind: block.type, text: block.text ?? block.arguments ?? '', tool: block.name }
      if (!this.#streamed.has(index)) this.#answer(machine.handle({ delta: whole }))
      if (this.#ended) return
      outputs = machine.handle({ blockEnd: { index } })
    } else if (type === 'usage' && usage) {
      outputs = machine.handle({
        usage: { inputTokens: Math.round((usage.inputTokens ?? 0) + (usage.cacheReadTokens ?? 0)) },
      })
    } else if (type === 'finish') {
      const reason = chunk?.reason?.kind
      const ending =
        reason === 'error' || reason === 'aborted' ? 'failed' : reason === 'max-tokens' ? 'maxTokens' : 'normal'
      outputs = machine.handle({ finish: { ending, signed: chunk?.replayState !== undefined, nowMs: nowMs() } })
      machine.stream = undefined
    }
    this.#answer(outputs, chunk)
  }

  /**
   * @param {readonly Output[]} outputs
   * @param {Chunk} [chunk]
   */
  #answer(outputs, chunk) {
    this.apply(outputs, chunk)
    if (outputs.length > 0) this.#perform(outputs)
  }

  /** @returns {IteratorResult<Chunk>} */
  #take() {
    const value = this.#ready[this.#sent++]
    if (this.#sent === this.#ready.length) this.#ready.length = this.#sent = 0
    return { done: false, value }
  }

  /**
   * @param {number} index
   * @param {string} type
   * @param {string | null} text
   */
  #close(index, type, text) {
    const end = text === null ? this.#held.get(index) : { type: 'block-end', index, block: { type, text } }
    this.#held.delete(index)
    if (end) this.#ready.push(end)
  }

  /**
   * @param {number} index
   * @param {string} text
   */
  #add(index, text) {
    this.#ready.push({ type: 'block-start', index, blockType: 'text' }, { type: 'text-delta', index, text })
    this.#close(index, 'text', text)
  }

  /**
   * Our finish has no `replayState`, whose signatures would be those of the uncut text.
   * @param {Chunk['reason']} reason
   */
  #end(reason) {
    if (reason?.kind === 'stop') this.#ready.push(...this.#held.values())
    this.#ready.push({ type: 'finish', reason })
    this.#ended = true
    if (this.#machine.stream === this) this.#machine.stream = undefined
    this.#resolve?.(this.#take())
    // This aborts the request. How that goes is no concern of the turn's.
    Promise.resolve()
      .then(() => this.#upstream?.return?.())
      .catch(() => {})
  }

  /** Nothing more of this stream goes to the core. */
  #abandon() {
    this.#type = ''
    if (this.#machine.stream !== this) return
    this.#machine.stream = undefined
    try {
      this.#machine.handle({ finish: { ending: 'failed', signed: false, nowMs: nowMs() } })
    } catch (error) {
      reportFault(error)
    }
  }
}

/** @param {Output} output */
export function endsStream({ type }) {
  return type === 'finish' || type === 'discard'
}
