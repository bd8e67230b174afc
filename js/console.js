// Standard error, and the words for when the core cannot speak for itself.

/** @type {Set<string>} */
const told = new Set()

/** @type {string | undefined} */
let systemLocale

/** The user's locale. Windows sets none of the variables, and `Intl` is slow to start. */
export function locale() {
  const { LC_ALL, LC_MESSAGES, LANG } = process.env
  return LC_ALL || LC_MESSAGES || LANG || (systemLocale ??= new Intl.Collator().resolvedOptions().locale)
}

export function speaksChinese() {
  return locale().toLowerCase().startsWith('zh')
}

/**
 * The first line of what was thrown.
 * @param {unknown} error
 */
export function reasonOf(error) {
  return String(error instanceof Error ? error.message : error).split('\n')[0]
}

/**
 * `console.error` survives a closed pipe. Headless DSH may be in the middle of a line of reasoning.
 * @param {string} line
 */
export function print(line) {
  console.error('\n[cot-guard] %s', line)
}

/** @param {unknown} error */
export function describeFault(error) {
  const reason = reasonOf(error)
  return speaksChinese()
    ? `dsh-cot-guard 未能工作，对话会在没有防护的情况下继续：${reason}`
    : `dsh-cot-guard is not working, so the turn goes on unguarded: ${reason}`
}

/**
 * Reports a fault of ours, once however often it happens.
 * @param {unknown} error
 */
export function reportFault(error) {
  const line = describeFault(error)
  if (!told.has(line)) print(line)
  told.add(line)
}

/** The faults so far. */
export function faults() {
  return [...told]
}
