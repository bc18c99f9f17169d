// Usage: node node.mjs MODULE.wasm all|short
import { readFileSync } from "node:fs";

const [file, selection] = process.argv.slice(2);
const print = (text, len) => console.log(new TextDecoder().decode(new Uint8Array(instance.exports.memory.buffer, text, len)));
const { instance } = await WebAssembly.instantiate(readFileSync(file), { host: { print } });
process.exitCode = instance.exports.run(selection === "short");
