import type { Settings } from './settings.js'

export type { Settings }

export const name: 'cot-guard'
export const inject: string[]

/** `ctx` is DSH's Cordis context. */
export function apply(ctx: object, config?: Settings): void
