// The plugin's entry.

import { describeFault, faults, locale, print, reportFault } from './console.js'
import { drive, rows } from './effects.js'
import * as host from './host.js'
import { listen } from './listeners.js'
import { machineOf, reconfigure } from './machine.js'
import { native } from './native.js'

/** @import { Agent, Context } from './dsh.js' */
/** @import { Plugin } from './binding.js' */
/** @typedef {(agent: Agent, input: string, signal: AbortSignal) => string | Promise<string>} Answer */

export const name = host.NAME
export const inject = ['llm', 'agents']

/** After DSH's own sections, which reach 10,200, so that they keep their place in the prefix cache. */
const SECTION_ORDER = 20_000

/** @type {any} */
const shared = globalThis

/**
 * The copies of this plugin that each host has loaded, from whatever path. Only the first one runs.
 * @type {WeakMap<Context, (() => void)[]>}
 */
const loaded = (shared[Symbol.for('dsh-cot-guard.copies')] ??= new WeakMap())

/**
 * There is no `Config` export: DSH would boot without a plugin whose settings it rejects, so the
 * core reads them and reports what is wrong.
 * @param {Context} ctx
 * @param {unknown} config
 */
export function apply(ctx, config) {
  const copies = loaded.get(ctx.root) ?? []
  loaded.set(ctx.root, copies)
  const run = () => {
    try {
      start(ctx, config, copies)
    } catch (error) {
      reportFault(error)
      registerCommand(ctx, () => describeFault(error))
    }
  }
  ctx.effect(() => () => {
    const ran = copies[0] === run
    copies.splice(copies.indexOf(run), 1)
    // The next copy takes over once this one is gone, unless it is going too.
    const [next] = copies
    if (ran && next) setTimeout(() => copies[0] === next && next()).unref()
  })
  if (copies.push(run) === 1) run()
}

/**
 * @param {Context} ctx
 * @param {unknown} config
 * @param {unknown[]} copies
 */
function start(ctx, config, copies) {
  // The switch is also the way around a binary that crashes, so that is not loaded until asked for.
  if (process.env.DSH_COT_GUARD?.trim().toLowerCase() === 'off')
    return registerCommand(ctx, () => new (native().Plugin)('null').disabledAnswer(locale()))

  const plugin = new (native().Plugin)(JSON.stringify(config ?? null))
  const printWarnings = () => plugin.hasNewWarnings() && plugin.takeNewWarnings(locale()).forEach(print)
  const warn = () => {
    plugin.setNeighbours(host.loadedPlugins(ctx), copies.length)
    printWarnings()
  }
  printWarnings()
  if (!plugin.enabled) return registerCommand(ctx, () => plugin.disabledAnswer(locale()))

  if (plugin.logs) flushAtEnd(ctx, plugin, printWarnings)
  const { agents } = ctx
  ctx.effect(() => {
    reconfigure(agents.list(), plugin)
    return () => reconfigure(agents.list())
  })
  listen(ctx, plugin, warn)
  const text = plugin.promptSection
  if (text) ctx.inject(['systemPrompt'], c => c.systemPrompt.section({ name, order: SECTION_ORDER, text }))
  registerCommand(ctx, async (agent, input, signal) => {
    warn()
    const machine = machineOf(ctx, plugin, agent)
    const warnings = [...machine.session.warnings(host.profileFolder(ctx)), ...faults()]
    const { answer } = await drive({ ctx, agent, machine, signal }, { command: { input, warnings } })
    return answer ?? faults().join('\n')
  })
}

/**
 * @param {Context} ctx
 * @param {Plugin} plugin
 * @param {() => void} printWarnings
 */
function flushAtEnd(ctx, plugin, printWarnings) {
  const flush = () => {
    plugin.flush()
    printWarnings()
  }
  ctx.effect(() => {
    // A headless run may exit without unloading its plugins.
    process.on('exit', flush)
    return () => {
      process.off('exit', flush)
      flush()
    }
  })
}

/**
 * @param {Context} ctx
 * @param {Answer} answer
 */
function registerCommand(ctx, answer) {
  host.dropEmptyTurns(ctx)
  ctx.inject(['commands'], c =>
    c.commands.register({
      name,
      description: '循环防护 · Loop guard',
      input: { hint: '[last | on | off | observe | cut | clean | help]' },
      handler: async ({ agent, rawInput, signal }) => {
        const text = rows.get(rawInput.trim()) ?? (await answer(agent, rawInput, signal))
        await host.openChat(agent).catch(reportFault)
        return { kind: 'success', text }
      },
    }),
  )
}
