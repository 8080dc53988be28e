// A webpack loader. The texts of zod's `.describe()` are for the published JSON Schemas, and no page reads them.

/** A call with one literal. One whose template holds another template is left alone. */
const DESCRIBE = /\.describe\(\s*(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|`[^`\\]*`),?\s*\)/g;

/** Line breaks stay, so that the source map still points at the right lines. */
module.exports = (source) => source.replace(DESCRIBE, (call) => call.replace(/[^\n]/g, ''));
