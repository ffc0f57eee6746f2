import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['web/wasm_exec.js', 'dist', '.bin'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  // Tests run in Node, and hand functions to pages that have these globals.
  { files: ['e2e/**', 'bench/run.js'], languageOptions: { globals: { ...globals.node, kit: false, game: false, noise: false, goGame: false, goGameInCallback: false, Go: false, savekit: false } } },
];
