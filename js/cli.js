#!/usr/bin/env node
// The `dsh-cot-guard` command. The core runs it; this file speaks only when the core cannot.

import { locale, reasonOf, speaksChinese } from './console.js'
import { native } from './native.js'

const args = process.argv.slice(2)
const platform = `${process.platform}-${process.arch}`

process.exitCode = main()

function main() {
  let core
  try {
    core = native()
  } catch (error) {
    // For `doctor` this is a result: its first check, failed.
    console[args[0] === 'doctor' ? 'log' : 'error'](doesNotLoad(error))
    return 1
  }
  return core.runCli(args, locale(), process.execPath, process.version, platform)
}

/** @param {unknown} error */
function doesNotLoad(error) {
  const reason = reasonOf(error)
  const where = `${platform}, Node ${process.version}`
  return speaksChinese()
    ? `失败  dsh-cot-guard 的二进制文件无法加载（${where}）：${reason}\n      修复：在这台机器上重新安装 dsh-cot-guard，不要跳过可选依赖（--no-optional、--omit=optional）`
    : `FAIL  The binary of dsh-cot-guard does not load here (${where}): ${reason}\n      Fix: install dsh-cot-guard again on this machine, without --no-optional or --omit=optional`
}
