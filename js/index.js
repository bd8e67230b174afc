// The plugin's entry.

import { describeFault, faults, locale, print, reportFault } from './console.js'
import { listen } from './listeners.js'
import { native } from './native.js'
import { sessionOf } from './sessions.js'

/** @import { Agent, Context } from './dsh.js' */

export const name = 'cot-guard'
export const inject = ['llm', 'agents']

/** After DSH's own sections, which keep their place in the prefix cache. */
const SECTION_ORDER = 900

/**
 * There is no `Config` export: DSH would boot without a plugin whose settings it rejects, so the
 * core reads them and reports what is wrong.
 * @param {Context} ctx
 * @param {unknown} config
 */
export function apply(ctx, config) {
  if (process.env.DSH_COT_GUARD?.trim().toLowerCase() === 'off') return
  try {
    start(ctx, config)
  } catch (error) {
    reportFault(error)
    registerCommand(ctx, () => describeFault(error))
  }
}

/**
 * @param {Context} ctx
 * @param {unknown} config
 */
function start(ctx, config) {
  const plugin = new (native().Plugin)(JSON.stringify(config ?? null))
  const speak = () => {
    if (plugin.hasLines()) plugin.takeLines(locale()).forEach(print)
  }
  speak()
  if (!plugin.enabled) return

  if (plugin.logs) flushAtEnd(ctx, plugin, speak)
  listen(ctx, plugin, speak)
  const text = plugin.promptSection
  if (text) ctx.inject(['systemPrompt'], c => c.systemPrompt.section({ name, order: SECTION_ORDER, text }))
  registerCommand(ctx, (agent, input) => [sessionOf(ctx, plugin, agent).command(input), ...faults()].join('\n'))
}

/**
 * @param {Context} ctx
 * @param {import('./binding.js').Plugin} plugin
 * @param {() => void} speak
 */
function flushAtEnd(ctx, plugin, speak) {
  const flush = () => {
    plugin.flush()
    speak()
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
 * @param {(agent: Agent, input: string) => string} run
 */
function registerCommand(ctx, run) {
  ctx.inject(['commands'], c =>
    c.commands.register({
      name,
      description: '循环防护 · Loop guard',
      input: { hint: '[last | on | off | observe | cut]' },
      handler: ({ agent, rawInput }) => ({ kind: 'success', text: run(agent, rawInput) }),
    }),
  )
}
