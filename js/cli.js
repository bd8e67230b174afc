#!/usr/bin/env node
// The `dsh-cot-guard` command.

import { native } from './native.js'

process.exitCode = native().runCli(process.argv.slice(2))
