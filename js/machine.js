// One agent's state machine in the core, and which belongs to which agent.

import { locale } from './console.js'
import { pastOf } from './history.js'
import { native } from './native.js'

/** @import { Agent, Context } from './dsh.js' */
/** @import { Plugin } from './binding.js' */
/** @import { Input, Output } from './protocol.js' */
/** @import { GuardedStream } from './stream.js' */

/** @type {readonly Output[]} */
const NONE = Object.freeze([])

/** UTF-16 units of text that cross into the core together. */
const GATHER = 32

export class Machine {
  #core = native()
  #number
  /** Text on its way to the core, which reads it from this very array. */
  #units = new Uint16Array(new ArrayBuffer(2 * GATHER))
  #gathered = 0
  /** @type {GuardedStream | undefined} The reply under way. */
  stream
  /** The core has thrown, so the rest of the turn goes unguarded. */
  broken = false

  /**
   * @param {Plugin} plugin
   * @param {string} id
   */
  constructor(plugin, id) {
    this.plugin = plugin
    this.session = new this.#core.Session(plugin, id, locale(), this.#units)
    this.#number = this.session.number
  }

  /** @param {Input} input */
  handle(input) {
    let json = JSON.stringify(input)
    // Rust has no string for half of a surrogate pair.
    if (json.includes('\\ud'))
      json = JSON.stringify(input, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value))
    return outputsOf(this.#core.handle(this.#number, json))
  }

  /** Hands over the text that is still gathered. */
  flush() {
    const gathered = this.#gathered
    this.#gathered = 0
    return gathered > 0 ? outputsOf(this.#core.push(this.#number, gathered)) : NONE
  }

  /** @param {GuardedStream} stream A new reply, which must not get what an abandoned one left. */
  begin(stream) {
    this.stream = stream
    this.#gathered = 0
  }

  /**
   * More text of the block that the last input named. Short pieces wait for the next, as a crossing
   * into the core costs more than reading them.
   * @param {string} text
   */
  push(text) {
    const units = this.#units
    let count = this.#gathered
    let outputs = NONE
    for (let at = 0; at < text.length; at++) {
      units[count++] = text.charCodeAt(at)
      if (count < GATHER) continue
      // Half of a surrogate pair waits for the other.
      const isHalf = (units[GATHER - 1] & 0xfc00) === 0xd800
      const json = this.#core.push(this.#number, isHalf ? GATHER - 1 : GATHER)
      if (json !== null) outputs = [...outputs, ...outputsOf(json)]
      units[0] = units[GATHER - 1]
      count = isHalf ? 1 : 0
    }
    this.#gathered = count
    return outputs
  }
}

/**
 * @param {string | null} json
 * @returns {readonly Output[]}
 */
function outputsOf(json) {
  return json === null ? NONE : JSON.parse(json)
}

/**
 * It outlives a load of the plugin, so a change of settings loses no switch, count or pending resume.
 * @type {WeakMap<Agent, Machine>}
 */
const machines = new WeakMap()

/**
 * @param {Pick<Context, 'agents'>} ctx
 * @param {Plugin} plugin
 * @param {Agent} agent
 * @returns {Machine}
 */
export function machineOf(ctx, plugin, agent) {
  const { id, origin, parentSession } = agent.session.header
  let machine = machines.get(agent)
  if (!machine) {
    machines.set(agent, (machine = new Machine(plugin, String(id))))
    machine.handle({ restore: { past: pastOf(agent) } })
  } else if (machine.plugin !== plugin) {
    machine.session.configure((machine.plugin = plugin))
  }
  if (origin === 'subagent') {
    const parent = parentSession === undefined ? undefined : ctx.agents.get(parentSession)
    machine.session.inherit(parent && machineOf(ctx, plugin, parent).session)
  }
  return machine
}

/**
 * Hands the machines of `agents` to a plugin that has just loaded or, with none, tells them that
 * nothing would resume a cut. A reply in mid-stream must follow either at once.
 * @param {Agent[]} agents
 * @param {Plugin} [plugin]
 */
export function reconfigure(agents, plugin) {
  for (const machine of agents.map(agent => machines.get(agent))) {
    machine?.session.configure(plugin)
    if (machine && plugin) machine.plugin = plugin
  }
}
