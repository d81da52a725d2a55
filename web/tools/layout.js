// Writes src/layout.ts: the struct layouts, constants and function names of the runtime's headers, as the compiler
// sees them for wasm32. The build, the type check and the linter all run this first.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run, temporaryFolder, web, writeIfChanged } from './project.js';

/**
 * A node of Clang's syntax tree.
 * @typedef {{kind: string, name?: string, inner?: Declaration[]}} Declaration
 */

/** Headers of libraries that are not in the WebAssembly. */
const OTHER_LIBRARIES = ['bake.h', 'gl.h', 'webgpu.h'];

const includes = readdirSync(join(root, 'include/horde'))
  .filter((name) => name.endsWith('.h') && !OTHER_LIBRARIES.includes(name))
  .map((name) => `#include <horde/${name}>\n`);
const probe = join(temporaryFolder(), 'probe.c');

/**
 * Compiles `source` after the headers and glue.c, and returns what the compiler prints.
 * @param {string[]} flags
 */
function compile(flags, source = '') {
  writeFileSync(probe, `${includes.join('')}#include <glue.c>\n#include <steer/glue.c>\n${source}`);
  return run('emcc', ['-I', join(root, 'include'), '-I', join(web, 'src'), ...flags, probe]);
}

/**
 * The values of C constant expressions.
 * @param {string[]} expressions
 */
function evaluate(expressions) {
  const code = compile(['-S', '-emit-llvm', '-o', '-'], `const double values[] = {${expressions.join(',\n')}};`);
  // LLVM prints a double as its bits where a short decimal would not be exact.
  const values = [...(/^@values = .*/m.exec(code)?.[0] ?? '').matchAll(/double ([-\d][^,\]]*)/g)].map(([, text]) =>
    text.startsWith('0x') ? new Float64Array(BigUint64Array.of(BigInt(text)).buffer)[0] : Number(text),
  );
  if (values.length !== expressions.length) {
    throw new Error(`emcc gave ${values.length} values for ${expressions.length} expressions`);
  }
  return new Map(expressions.map((expression, index) => [expression, values[index]]));
}

/**
 * @param {Declaration} parent
 * @param {string} kind
 */
function children(parent, kind) {
  return (parent.inner ?? []).filter((child) => child.kind === kind);
}

/**
 * @param {Declaration[]} declarations
 * @returns {string[]}
 */
function names(declarations, pattern = /./) {
  return declarations.map(({ name = '' }) => name).filter((name) => pattern.test(name));
}

/** @type {unknown} */
const tree = JSON.parse(compile(['-fsyntax-only', '-Xclang', '-ast-dump=json']));
const unit = /** @type {Declaration} */ (tree);
const macros = [...compile(['-E', '-dM']).matchAll(/^#define (HORDE_\w+) (.+)$/gm)].filter(
  ([, , body]) => !/__attribute__|HORDE_API/.test(body),
);
const strings = new Map(macros.filter(([, , body]) => body.startsWith('"')).map(([, name, body]) => [name, body]));
const constants = [
  ...macros.map(([, name]) => name),
  ...children(unit, 'EnumDecl').flatMap((list) => names(children(list, 'EnumConstantDecl'), /^HORDE_/)),
];
const structs = children(unit, 'RecordDecl')
  .map((record) => ({ name: record.name ?? '', fields: names(children(record, 'FieldDecl')) }))
  .filter(({ name, fields }) => name.startsWith('horde_') && fields.length > 0)
  .map(({ name, fields }) => ({
    name,
    members: [['$', `sizeof(${name})`], ...fields.map((field) => [field, `offsetof(${name}, ${field})`])],
  }));
const functions = new Set(names(children(unit, 'FunctionDecl'), /^horde_/));
const values = evaluate([
  ...constants.filter((name) => !strings.has(name)),
  ...structs.flatMap(({ members }) => members.map(([, expression]) => expression)),
]);

const valueOf = (/** @type {string} */ expression) => strings.get(expression) ?? String(values.get(expression));
const unprefixed = (/** @type {string} */ name) => name.slice('horde_'.length);
const structLines = structs.map(({ name, members }) => {
  const entries = members.map(([key, expression]) => `${key}: ${valueOf(expression)}`);
  return `  ${unprefixed(name)}: { ${entries.join(', ')} },`;
});
writeIfChanged(
  join(web, 'src/layout.ts'),
  `// Generated from the C headers by tools/layout.js.

/** @internal The offsets of each horde_ struct's fields, and as \`$\` its size, in bytes. */
export const structs = {
${structLines.join('\n')}
} as const;

/** @internal The HORDE_ constants. */
export const constants = {
${constants.map((name) => `  ${unprefixed(name)}: ${valueOf(name)},`).join('\n')}
} as const;

/** @internal */
export type FunctionName = ${[...functions].map((name) => `'${name}'`).join(' | ')};
`,
);
