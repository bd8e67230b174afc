// `scan` against a Node script that only decompresses a log and parses each line, and its memory
// on a log of 1 GB. Needs a release build. Usage: node benchmark/scan.js

import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import zlib from 'node:zlib'
import { logBatches } from '../__test__/support/logs.js'
import { chant, prose } from '../__test__/support/texts.js'
import { root, run, toolchain } from '../scripts/tools.js'
import { table } from './measure.js'

const RUNS = 5
const SPEED_BYTES = 150e6
const MEMORY_BYTES = 1e9
/** Steps that are written once and then repeated. The stall guard looks back over far fewer. */
const DISTINCT_STEPS = 400

/** Characters of reasoning and of a tool's result, per step. */
const WORKLOADS = { agent: [1000, 4000], thinking: [12_000, 200] }

const BASELINE = `
  const { readFileSync } = require('node:fs')
  const { zstdDecompressSync } = require('node:zlib')
  for (let rest = readFileSync(process.argv[1]); rest.length > 0; ) {
    const { buffer, engine } = zstdDecompressSync(rest, { info: true })
    rest = rest.subarray(engine.bytesWritten)
    for (const line of buffer.toString().split('\\n')) if (line) JSON.parse(line)
  }`
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))'
/** On Linux a process starts with its parent's peak, so a small one stands in between. */
const RELAY = 'child_process.execFileSync(process.execPath, process.argv.slice(1), { stdio: ["ignore", "ignore", 2] })'
const scan = file => [join(root, 'js', 'cli.js'), 'scan', '--json', file]

if (zlib.zstdCompressSync) measure()
else run(toolchain().node, [join(root, 'benchmark', 'scan.js')], { stdio: 'inherit' })

function measure() {
  const folder = mkdtempSync(join(tmpdir(), 'cot-guard-'))
  const file = join(folder, 'session.jsonl.zstd')
  try {
    const rows = [['Log', 'Format', 'Node script, s', '`scan`, s', 'Times as fast']]
    for (const workload of Object.keys(WORKLOADS)) {
      for (const version of [0, 4]) {
        writeLog(file, version, workload, SPEED_BYTES)
        const runs = Array.from({ length: RUNS }, () => [seconds(['-e', BASELINE, file]), seconds(scan(file))])
        const [theirs, ours] = [0, 1].map(side => Math.min(...runs.map(pair => pair[side])))
        rows.push([workload, version, theirs, ours, theirs / ours])
      }
    }
    table(`scan: at least ${SPEED_BYTES / 1e6} MB of lines, whole processes, best of ${RUNS}`, rows)
    writeLog(file, 4, 'agent', MEMORY_BYTES)
    const peak = Number(node(['-e', RELAY, '--', '--import', PRINT_PEAK, ...scan(file)])) / 1024
    console.log(`\nPeak memory of \`scan\` on ${MEMORY_BYTES / 1e9} GB of lines, Node included: ${peak.toFixed(0)} MB`)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** Runs Node, and returns its standard error. */
function node(args) {
  const { status, stderr } = spawnSync(process.execPath, args, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  })
  if (status !== 0) throw new Error(stderr)
  return stderr
}

function seconds(args) {
  const start = performance.now()
  node(args)
  return (performance.now() - start) / 1000
}

function writeLog(file, version, workload, bytes) {
  const [thought, result] = WORKLOADS[workload]
  const code = readFileSync(join(root, 'package-lock.json'), 'utf8')
  const steps = Array.from({ length: DISTINCT_STEPS }, (_, step) => ({
    user: step % 20 === 0 ? 'Find out why the build fails.' : undefined,
    reasoning: prose(thought, { chinese: step % 2 === 0, seed: step }) + (step % 100 === 50 ? chant() : ''),
    text: prose(80, { seed: -step }),
    calls: [
      {
        name: 'read',
        arguments: JSON.stringify({ path: `src/${step}.js` }),
        result: code.slice(step * 100, step * 100 + result),
      },
    ],
  }))
  const [header, ...batches] = logBatches(version, 'benchmark', steps)
  const frame = text => zlib.zstdCompressSync(text, { params: { [zlib.constants.ZSTD_c_checksumFlag]: 1 } })
  const round = Buffer.concat(batches.map(frame))
  writeFileSync(file, frame(header))
  const roundBytes = Buffer.byteLength(batches.join(''))
  for (let left = bytes; left > 0; left -= roundBytes) appendFileSync(file, round)
}
