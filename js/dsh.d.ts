// The part of DSH that the shim touches. The package imports nothing of DSH, so it is stated here.

export interface Content {
  type: string
  text?: string
  name?: string
  arguments?: string
  attachment?: { attachmentId: string }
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
  name?: string
  argumentsDelta?: string
  usage?: { inputTokens?: number; cacheReadTokens?: number }
  reason?: { kind: string; failure?: { code: string; message: string } }
  replayState?: unknown
}

export interface Route {
  provider: string
  model: string
  reasoningEffort?: string
  temperature?: number
}

export interface LogEvent {
  type: string
  data: any
}

export interface Agent {
  session: {
    header: { id: string; version: number; origin?: string; parentSession?: string }
    requestHeader(): { config: Route } | undefined
    surface: { nodes: readonly number[] }
    /** Up to 0.1.0; later versions have `snapshotEvents`. */
    events?: readonly LogEvent[]
    snapshotEvents?(): readonly LogEvent[]
    append(type: 'user/message', message: Message, options: object): void
  }
  status: string
  inbox: { nextTurn: readonly Message[]; nextStep: readonly Message[]; hasPending: boolean }
  whenIdle(): Promise<void>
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
  step: number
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
  'agent/pre-step'(event: Position & { messages: Message[] }, next: () => Promise<PreStep>): Promise<PreStep>
  'agent/request'(event: Position, next: () => Promise<Route>): Promise<Route>
  'agent/request-error'(event: Position & { failure: { code: string } }, next: () => Promise<{ kind: string } | undefined>): Promise<{ kind: string } | undefined>
  'llm/adapters-updated'(): void
  'agent/turn-stopping'(event: Position): Promise<void>
  'agent/status'(event: { agent: Agent; status: string }): void
}

/** The services that a host may or may not have. */
export interface Services {
  loader: { entries(): Iterable<{ disabled: boolean; options: { name: string } }> }
  agentPresets: { serviceFor<Name extends keyof Services>(agent: Agent, name: Name): Services[Name] | undefined }
  commands: { execute(agent: Agent, line: string, attachments: [], signal: AbortSignal): Promise<unknown> }
  compaction: { compactRegion(first: number, last: number, agent: Agent, signal: AbortSignal): Promise<unknown> }
  tokenMeter: { measure(session: Agent['session']): { totalTokens: number; surfaceTokens?: number } }
  jobs: { list(caller: Agent | string): { status: string; ownerSession?: string; owner?: string }[] }
  goals: {
    get(agent: Agent): { id: string; revision: number; phase: string; activation: string } | undefined
    block(agent: Agent, goal: { id: string; revision: number }, reason: { code: string; message: string }): void
  }
}

export interface Context {
  root: Context
  /** The profile's folder. */
  baseUrl?: string
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void
  effect(start: () => () => void): void
  inject(services: string[], use: (ctx: Context) => void): void
  get<Name extends keyof Services>(service: Name): Services[Name] | undefined
  agents: { get(sessionId: string): Agent | undefined; list(): Agent[] }
  llm: {
    stream(options: StreamOptions): AsyncIterable<Chunk>
    listConfigurableProviders(): { provider: string; settingsPath: string[] }[]
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[]; defaultEffort?: string } }>
  }
  systemPrompt: { section(section: { name: string; order: number; text: string }): void }
  commands: {
    register(command: {
      name: string
      description: string
      input: { hint: string }
      handler(call: { agent: Agent; rawInput: string; signal: AbortSignal }): Promise<{ kind: 'success'; text: string }>
    }): void
  }
}
