// Wraps one model stream: every chunk goes to the core, and a cut replaces the stream's end.

import { reportFault } from './console.js'
import { blockChunks, stopChunk } from './host.js'
import { native } from './native.js'

/** @import { Chunk } from './dsh.js' */
/** @import { Rewrite, Session } from './binding.js' */

/**
 * An iterator written by hand, as an async generator would double the cost of a chunk.
 * @implements {AsyncIterableIterator<Chunk>}
 */
export class GuardedStream {
  #core = native()
  #push
  #upstream
  #session
  #reply
  #onVerdict

  /** The type and index of the deltas that the core expects. */
  #type = ''
  /** @type {number | undefined} */
  #index
  #freeIndex = 0
  /** @type {Chunk[]} Chunks that wait for a verdict. */
  #held = []
  /** @type {Chunk[]} Chunks that wait for the host. */
  #ready = []
  #watching = true
  #cut = false

  /**
   * @param {AsyncIterator<Chunk>} upstream
   * @param {Session} session
   * @param {number} reply
   * @param {(reply: number, text: string) => boolean} push
   * @param {() => void} onVerdict Called when the core may have something to report.
   */
  constructor(upstream, session, reply, push, onVerdict) {
    this.#upstream = upstream
    this.#session = session
    this.#reply = reply
    this.#push = push
    this.#onVerdict = onVerdict
  }

  [Symbol.asyncIterator]() {
    return this
  }

  /** @returns {Promise<IteratorResult<Chunk>>} */
  next() {
    if (this.#ready.length > 0)
      return Promise.resolve({ done: false, value: /** @type {Chunk} */ (this.#ready.shift()) })
    if (this.#cut) return Promise.resolve({ done: true, value: undefined })
    return this.#upstream.next().then(this.#receive)
  }

  /** @returns {Promise<IteratorResult<Chunk>>} */
  async return() {
    this.#release()
    if (!this.#cut) await this.#upstream.return?.()
    return { done: true, value: undefined }
  }

  /**
   * @param {IteratorResult<Chunk>} result
   * @returns {IteratorResult<Chunk> | Promise<IteratorResult<Chunk>>}
   */
  #receive = result => {
    /** @type {Chunk | undefined} */
    const chunk = result.value
    try {
      if (chunk?.type === this.#type && chunk.index === this.#index && typeof chunk.text === 'string') {
        if (!this.#push(this.#reply, chunk.text) || !this.#interrupt(chunk)) return result
      } else if (!this.#watching) {
        return result
      } else if (result.done) {
        // The host takes a stream that just ends for one that finished.
        this.#finish()
      } else {
        this.#route(result.value)
      }
    } catch (error) {
      reportFault(error)
      this.#release()
      this.#pass(result.done ? undefined : chunk)
    }
    return this.next()
  }

  /**
   * Any chunk but a further delta of the block in focus.
   * @param {Chunk} chunk
   */
  #route(chunk) {
    const { type, index = 0, text, block } = chunk ?? {}
    if (index >= this.#freeIndex) this.#freeIndex = index + 1
    if (type === 'finish') return this.#finish(chunk)
    if (type === 'block-start') {
      this.#enter(index, chunk.blockType)
    } else if (type === 'tool-call-delta') {
      if (index !== this.#index) this.#enter(index, 'tool-call')
    } else if ((type === 'reasoning-delta' || type === 'text-delta') && typeof text === 'string') {
      this.#enter(index, type.slice(0, -'-delta'.length))
      if (this.#push(this.#reply, text) && this.#interrupt(chunk)) return
    } else if (type === 'block-end' && block) {
      // An adapter that does not stream gives the whole block here.
      if (!this.#core.hasText(this.#reply, index)) {
        this.#enter(index, block.type)
        if (block.text && this.#type && this.#push(this.#reply, block.text) && this.#interrupt()) return
      }
      if (this.#core.close(this.#reply, index)) return void this.#held.push(chunk)
    } else if (this.#held.length > 0) {
      return void this.#held.push(chunk)
    }
    this.#pass(chunk)
  }

  /**
   * @param {number} index
   * @param {string | undefined} blockType
   */
  #enter(index, blockType) {
    const isText = blockType === 'reasoning' || blockType === 'text'
    if (isText) this.#core.focus(this.#reply, index, blockType === 'reasoning')
    else this.#core.startCall(this.#reply)
    // Literals, as comparing with a string that was built at run time is slower.
    this.#type = !isText ? '' : blockType === 'text' ? 'text-delta' : 'reasoning-delta'
    this.#index = index
    this.#pass()
  }

  /**
   * The core has a verdict in mid-stream. Returns whether the stream is cut.
   * @param {Chunk} [delta]
   */
  #interrupt(delta) {
    const rewrite = this.#session.interrupt(this.#reply)
    if (rewrite) {
      this.#pass(delta)
      this.#rewrite(rewrite)
    }
    this.#onVerdict()
    return this.#cut
  }

  /** @param {Chunk} [chunk] */
  #finish(chunk) {
    const kind = chunk?.reason?.kind ?? 'stop'
    const failed = kind === 'error' || kind === 'aborted'
    const rewrite = failed ? null : this.#session.finish(this.#reply, kind === 'max-tokens', performance.now())
    if (rewrite) this.#rewrite(rewrite)
    else this.#pass(chunk)
    this.#release()
    this.#onVerdict()
  }

  /** @param {Rewrite} rewrite */
  #rewrite({ kept, added }) {
    this.#ready.push(
      ...kept.map(({ index, block }) => ({ type: 'block-end', index, block })),
      ...blockChunks(this.#freeIndex, added),
      ...this.#held.splice(0).filter(chunk => chunk?.type !== 'block-end'),
      stopChunk(),
    )
    this.#cut = true
    this.#release()
    // This aborts the request. How that goes is no concern of the turn's.
    Promise.resolve()
      .then(() => this.#upstream.return?.())
      .catch(() => {})
  }

  /**
   * Lets through what was held, then `chunk`.
   * @param {Chunk} [chunk]
   */
  #pass(chunk) {
    this.#ready.push(...this.#held.splice(0))
    if (chunk !== undefined) this.#ready.push(chunk)
  }

  #release() {
    this.#watching = false
    this.#type = ''
    try {
      this.#session.release(this.#reply)
    } catch (error) {
      reportFault(error)
    }
  }
}
