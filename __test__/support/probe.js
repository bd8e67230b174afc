// A DSH plugin that plays the user in a headless run, which has no way to type a command or a second
// message. It runs `lines` in a session of its own before the headless task may end, and prints what
// became of them. With `resume`, that session is a saved one.

import { setTimeout } from 'node:timers/promises'

export const inject = ['agents', 'commands', 'agentDefaultModel', 'sessions']

export function apply(ctx, { lines, resume }) {
  let agent
  const played = ctx
    .get('loader')
    .await()
    .then(async () => {
      const { provider, model } = ctx.agentDefaultModel.currentSelection()
      const agentOptions = { provider, model }
      ;({ agent } = await (resume
        ? ctx.agents.resume({ resumeSessionId: resume, agentOptions })
        : ctx.agents.create({
            sessionId: `session-${crypto.randomUUID()}`,
            meta: { cwd: process.cwd() },
            agentOptions,
          })))
      const answers = []
      for (const text of lines) {
        if (text.startsWith('/'))
          answers.push((await ctx.commands.execute(agent, text, [], new AbortController().signal))?.result.text)
        else
          agent.followup({
            id: crypto.randomUUID(),
            role: 'user',
            content: [{ type: 'text', text }],
            source: { kind: 'user' },
          })
        // A goal starts each round a moment after the agent has become idle.
        do await setTimeout(20).then(() => agent.whenIdle())
        while (ctx.get('goals').get(agent)?.activation === 'armed')
      }
      await ctx.sessions.flush(agent.session)
      const history = agent.session.deriveMessages().map(({ role, content }) => ({ role, content }))
      return { id: agent.id, answers, history, goal: ctx.get('goals').get(agent) }
    })
  ctx.on('agent/pre-step', async (event, next) => {
    if (!event.messages.some(({ content }) => content[0].text === 'Wait for the probe.')) return next()
    console.error(`\nprobe: ${JSON.stringify(await played)}`)
    return { kind: 'reject' }
  })
}
