// The part of DSH that the shim touches. The package imports nothing of DSH, so it is stated here.

export interface Content {
  type: string
  text?: string
}

export interface Message {
  id: string
  role: string
  content: Content[]
  source: { kind: string; plugin?: string; form?: string; summary?: string }
}

export interface Chunk {
  type: string
  index?: number
  text?: string
  blockType?: string
  block?: Content
  reason?: { kind: string }
}

export interface Route {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface Agent {
  session: {
    header: { id: string; version: number; origin?: string; parentSession?: string }
    requestHeader(): { config: Route } | undefined
  }
  /** From DSH 0.2.2. */
  model?: { current(): Route; select(route: Route): unknown }
  steer(message: Message): void
}

export interface StreamOptions extends Route {
  messages: Message[]
  system?: string
  maxTokens?: number
  sessionId?: string
  purpose?: string
  signal?: AbortSignal
}

interface Position {
  agent: Agent
  turn: number
  signal: AbortSignal
}

export interface ToolCall {
  name: string
  arguments: unknown
  agent?: Agent
  parent?: unknown
}

interface PreStep {
  kind: string
  messages: Message[]
}

interface Events {
  'llm/stream'(options: StreamOptions, next: () => AsyncIterable<Chunk>): AsyncIterable<Chunk>
  'tools/post-execute'(call: ToolCall, result: { isError: boolean; content: Content[] }, next: () => Promise<unknown>): Promise<unknown>
  'agent/inbox/claimed'(event: { agent: Agent; message: Message; turn: number }): void
  'agent/pre-step'(event: Position, next: () => Promise<PreStep>): Promise<PreStep>
  'agent/request'(event: Position, next: () => Promise<Route>): Promise<Route>
  'agent/turn-stopping'(event: Position): Promise<void>
  'agent/status'(event: { agent: Agent; status: string }): void
}

export interface Context {
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void
  effect(start: () => () => void): void
  inject(services: string[], use: (ctx: Context) => void): void
  get(service: 'loader'): { entries(): Iterable<{ disabled: boolean; options: { name: string } }> } | undefined
  agents: { get(sessionId: string): Agent | undefined }
  llm: {
    stream(options: StreamOptions): AsyncIterable<Chunk>
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[]; defaultEffort?: string } }>
  }
  systemPrompt: { section(section: { name: string; order: number; text: string }): void }
  commands: {
    register(command: {
      name: string
      description: string
      input: { hint: string }
      handler(call: { agent: Agent; rawInput: string }): { kind: 'success'; text: string }
    }): void
  }
}
