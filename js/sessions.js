// Which native session belongs to which agent.

import { locale } from './console.js'
import { native } from './native.js'

/** @import { Agent, Context } from './dsh.js' */
/** @import { Plugin, Session } from './binding.js' */

/**
 * It outlives a load of the plugin, so a change of settings loses no switch, count or pending resume.
 * @type {WeakMap<Agent, { session: Session, plugin: Plugin }>}
 */
const sessions = new WeakMap()

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 * @param {Agent} agent
 * @returns {Session}
 */
export function sessionOf(ctx, plugin, agent) {
  const { id, origin, parentSession } = agent.session.header
  let known = sessions.get(agent)
  if (known?.plugin !== plugin) {
    known?.session.reconfigure(plugin)
    known = { session: known?.session ?? new (native().Session)(plugin, String(id), locale()), plugin }
    sessions.set(agent, known)
  }
  if (origin === 'subagent') {
    const parent = parentSession === undefined ? undefined : ctx.agents.get(parentSession)
    known.session.inherit(parent && sessionOf(ctx, plugin, parent))
  }
  return known.session
}
