// Runs twin.wasm with the form's arguments, and shows what it prints.
const form = document.forms[0];
const output = /** @type {HTMLElement} */ (document.querySelector('pre'));
const module = WebAssembly.compileStreaming(fetch('twin.wasm'));

// Go prints through this function of wasm_exec.js.
Reflect.get(globalThis, 'fs').writeSync = (/** @type {number} */ _, /** @type {Uint8Array} */ bytes) => {
  output.append(new TextDecoder().decode(bytes));
  return bytes.length;
};

form.onsubmit = async (event) => {
  event.preventDefault();
  output.replaceChildren();
  const go = new (Reflect.get(globalThis, 'Go'))();
  go.argv.push(...(form.arguments.value.match(/\S+/g) ?? []));
  await go.run(await WebAssembly.instantiate(await module, go.importObject));
};
