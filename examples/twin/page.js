// Runs twin.wasm with the form's arguments and input, and shows what it prints.
const form = document.forms[0];
const output = /** @type {HTMLElement} */ (document.querySelector('pre'));
const module = WebAssembly.compileStreaming(fetch('twin.wasm'));
let input = new Uint8Array();

// Go prints and reads through these functions of wasm_exec.js.
const fs = Reflect.get(globalThis, 'fs');
fs.writeSync = (/** @type {number} */ _, /** @type {Uint8Array} */ bytes) => {
  output.append(new TextDecoder().decode(bytes));
  return bytes.length;
};
/** @type {(file: number, into: Uint8Array, offset: number, length: number, position: null, done: (error: null, count: number) => void) => void} */
fs.read = (file, into, offset, length, position, done) => {
  const piece = input.subarray(0, length);
  input = input.subarray(length);
  into.set(piece, offset);
  done(null, piece.length);
};

form.onsubmit = async (event) => {
  event.preventDefault();
  output.replaceChildren();
  input = new TextEncoder().encode(form.input.value);
  const go = new (Reflect.get(globalThis, 'Go'))();
  go.argv.push(...(form.arguments.value.match(/\S+/g) ?? []));
  await go.run(await WebAssembly.instantiate(await module, go.importObject));
};
