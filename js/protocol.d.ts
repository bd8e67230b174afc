// The machine's inputs and outputs: `src/agent/input.rs` and `output.rs` say what each means.

import type { Route } from './dsh.js'

export type Place = 'nextStep' | 'stopping' | 'retry'

export interface Notice {
  text: string
  summary: string
}

export interface RefineRequest {
  provider: string
  model: string
  system: string
  prompt: string
  effort: string
  maxTokens: number
  timeoutMs: number
}

export type Past =
  | { message: { author: string; text: string } }
  | { command: { input: string; answer: string } }
  | { notice: { summary: string } }
  | { route: Route }
  | { failure: { message: string } }

export type Node = { seq: number; size: number } & (
  | { role: 'system' | 'other' }
  | { role: 'message'; author: string; text: string }
  | { role: 'reply'; reasoning: string; text: string; calls: object[]; unfinished: boolean }
  | { role: 'result'; callId?: string; isError: boolean }
)

export type Input =
  | { restore: { past: Past[] } }
  | { turn: { number: number } }
  | { message: { author: string; text: string } }
  | { command: { input: string; warnings: string[] } }
  | { stepEnded: { place: Place } }
  | { boundary: { place: Place; nowMs: number; busy: boolean; hostReminds: boolean } }
  | { model: { current: Route } }
  | { temperature: { current?: number } }
  | { request: { summary: boolean; adapter: 'deepseek' | 'piAi' | 'other' } }
  | { blockStart: { index: number; kind: string } }
  | { delta: { index: number; kind: string; text: string; tool?: string } }
  | { blockEnd: { index: number } }
  | { usage: { inputTokens: number } }
  | { finish: { ending: 'normal' | 'maxTokens' | 'failed'; signed: boolean; nowMs: number } }
  | { requestFailed: { contextFull: boolean } }
  | { toolResult: { name: string; arguments: string; text: string; attachments: string[]; isError: boolean; nowMs: number } }
  | { idle: object }
  | { lookedUp: { current: Route; offer?: { efforts: string[]; default?: string } } }
  | { history: { nodes: Node[]; tokens: number; asked: boolean } }
  | { compacted: { succeeded: boolean } }
  | { refined: { answer: string } }

export type Output =
  | { type: 'watch' | 'unsign' | 'finish' | 'retry' | 'wake' | 'report' }
  | { type: 'hold'; index: number }
  | { type: 'close'; index: number; kind: string; text: string | null }
  | { type: 'add'; index: number; text: string }
  | { type: 'discard' | 'fail'; message: string }
  | ({ type: 'say' } & Notice)
  | { type: 'retract'; text: string; notice: Notice }
  | { type: 'lookUp'; current: Route; route: Route }
  | ({ type: 'model' } & Route)
  | { type: 'temperature'; value: number | null }
  | { type: 'readHistory'; after: number; asked: boolean }
  | { type: 'replace'; seqs: number[]; notice: Notice }
  | { type: 'compact'; first: number; last: number }
  | ({ type: 'refine' } & RefineRequest)
  | { type: 'tell'; input: string; text: string }
  | { type: 'answer'; text: string }
  | { type: 'print'; line: string }

/** What the outputs of one hook ask of that hook's own result. */
export interface Decision {
  notice?: Notice
  failure?: string
  retry?: boolean
  answer?: string
  model?: Route
  temperature?: { value: number | null }
}
