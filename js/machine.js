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

export class Machine {
  #core = native()
  #number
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
    this.session = new this.#core.Session(plugin, id, locale())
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

  /** @param {string} text More of the block that the last input named. */
  push(text) {
    return outputsOf(this.#core.push(this.#number, text))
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
