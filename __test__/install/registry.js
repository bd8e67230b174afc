// An npm registry on loopback, with no uplink: it holds only what a test publishes.

import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { cached, run, toolchain } from '../../scripts/tools.js'
import { freePort } from '../support/port.js'

const VERDACCIO = '6.10.4'

export async function startRegistry() {
  const { node, env } = toolchain()
  const installed = cached(`verdaccio-${VERDACCIO}`, folder => {
    run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--loglevel=error', `verdaccio@${VERDACCIO}`], {
      cwd: folder,
      env,
    })
  })
  const folder = mkdtempSync(join(tmpdir(), 'cot-guard-registry-'))
  const address = `127.0.0.1:${await freePort()}`
  const url = `http://${address}/`
  const [config, npmrc] = [join(folder, 'config.yaml'), join(folder, 'npmrc')]
  const packages = { '**': { access: '$all', publish: '$all' } }
  writeFileSync(
    config,
    JSON.stringify({
      storage: 'storage',
      listen: address,
      packages,
      web: { enable: false },
      log: { type: 'stdout', level: 'fatal' },
    }),
  )
  // npm refuses to publish without a token, though this registry asks for none.
  writeFileSync(npmrc, `//${address}/:_authToken=unused\n`)

  const server = spawn(
    node,
    ['--no-warnings', join(installed, 'node_modules', 'verdaccio', 'bin', 'verdaccio'), '--config', config],
    { stdio: ['ignore', 2, 2, 'ipc'] },
  )
  const exited = once(server, 'exit')
  await Promise.race([once(server, 'message'), exited.then(() => Promise.reject(new Error('Verdaccio did not start')))])
  return {
    url,
    publish(...tarballs) {
      for (const tarball of tarballs)
        run('npm', ['publish', tarball, '--registry', url, '--userconfig', npmrc, '--loglevel=error', '--silent'], {
          cwd: folder,
        })
    },
    async stop() {
      server.kill()
      await exited
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
