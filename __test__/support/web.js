// `dsh web` in Chromium.

import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium } from 'playwright-core'
import { freePort } from './port.js'

function findChromium() {
  const candidates = process.env.PATH.split(delimiter).flatMap(folder =>
    ['chromium', 'chromium-browser'].map(name => join(folder, name)),
  )
  const found = process.env.CHROMIUM ?? candidates.find(path => existsSync(path))
  if (!found) throw new Error('Chromium is not on the PATH: install it, or set CHROMIUM to its program')
  return found
}

/** Starts the web profile of `dsh` against the model at `modelUrl`, and opens its chat. */
export async function openWeb(dsh, modelUrl) {
  const executablePath = findChromium()
  const port = await freePort()
  const server = dsh.spawn(['web', '--no-open', '--port', `${port}`], { DEEPSEEK_BASE_URL: modelUrl })
  let output = ''
  for (const stream of [server.stdout, server.stderr]) stream.on('data', data => (output += data))
  const exited = once(server, 'close')
  let browser
  const close = async () => {
    await browser?.close()
    server.kill()
    await exited
  }
  try {
    while (!output.includes(`:${port}`)) {
      if (server.exitCode !== null) throw new Error(`dsh web ended:\n${output}`)
      await sleep(100)
    }
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
    const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, locale: 'en-US' })
    page.setDefaultTimeout(60_000)
    await page.goto(`http://127.0.0.1:${port}`)
    await page.getByRole('button', { name: 'Continue' }).click()
    await page.getByRole('button', { name: 'Choose workspace' }).click()
    await page.getByRole('button', { name: 'Edit path' }).click()
    await page.getByRole('dialog').getByRole('textbox').fill(dsh.work)
    await page.keyboard.press('Enter')
    await page.getByRole('dialog').getByRole('button', { name: 'Open' }).click()
    await page.getByRole('dialog').waitFor({ state: 'hidden' })
    const send = async text => {
      await page.locator('textarea:not([readonly])').fill(text)
      await page.keyboard.press('Enter')
    }
    return { page, send, close, output: () => output }
  } catch (error) {
    await close()
    throw error
  }
}
