// The cheapest way to get a chunk's text into the core.

import { native } from './native.js'

/** Past this many UTF-16 units, copying in JavaScript is slower than passing the string. */
const SHORT = 32
/** The reply's number in two halves, and the length: see `pushShared`. */
const HEADER = 3

/** A function that gives the core more text of a reply, and returns true if it has a verdict. */
export function createPush() {
  const { push: pushString, pushShared, share } = native()
  const shared = share(new Uint16Array(HEADER + SHORT))
  return (/** @type {number} */ reply, /** @type {string} */ text) => {
    const { length } = text
    if (length > SHORT) return pushString(reply, text)
    shared[0] = reply
    shared[1] = reply >>> 16
    shared[2] = length
    for (let at = 0; at < length; at++) shared[HEADER + at] = text.charCodeAt(at)
    return pushShared()
  }
}
