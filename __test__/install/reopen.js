// A DSH plugin that opens a saved session and prints its history. Before 0.2, headless DSH has no option for that.

export const inject = ['agents', 'sessionPersistence']

export function apply(ctx, { id }) {
  const history = ctx
    .get('loader')
    .await()
    .then(async () => {
      const { agent } = await ctx.agents.resume({ resumeSessionId: id })
      return agent.session.deriveMessages()
    })
  ctx.on('agent/turn-stopping', async () => console.error(`reopened: ${JSON.stringify(await history)}`))
}
