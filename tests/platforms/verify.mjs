// Usage: node verify.mjs MODULE.wasm [--set=PATH=VALUE] REPLAY...
import { readFileSync } from "node:fs";
import process from "node:process";
import { TextDecoder, TextEncoder } from "node:util";

const [wasm, ...rest] = process.argv.slice(2);
const assignment = new TextEncoder().encode(rest[0]?.startsWith("--set=") ? rest.shift().slice(6) : "");
if (rest.length === 0) {
  throw new Error("no replay was named");
}
const { instance } = await globalThis.WebAssembly.instantiate(readFileSync(wasm));
const { buffer, memory, verify } = instance.exports;

// The memory may move as it grows, so the address comes first.
function bytes(length) {
  const address = buffer(length);
  return new Uint8Array(memory.buffer, address, length);
}

for (const path of rest) {
  const replay = readFileSync(path);
  const input = bytes(assignment.length + replay.length);
  input.set(assignment);
  input.set(replay, assignment.length);
  const verdict = new TextDecoder().decode(bytes(verify(assignment.length)));
  process.stdout.write(`${path}: ${verdict}\n`);
  if (!verdict.startsWith("ok")) {
    process.exitCode = 1;
  }
}
