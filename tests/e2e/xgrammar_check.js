// Reads {"gbnf": ..., "texts": [...]} and prints whether XGrammar accepts each text.
// The argument is XGrammar's lib/index.js, a UMD file that its package declares an ES module.
const fs = require("fs");
const path = require("path");

const library = path.resolve(process.argv[2]);
const xgrammar = {};
new Function("exports", "module", "require", "__filename", "__dirname", fs.readFileSync(library, "utf8"))(
  xgrammar, {}, require, library, path.dirname(library));

async function main() {
  const { gbnf, texts } = JSON.parse(fs.readFileSync(0, "utf8"));
  const grammar = await xgrammar.Grammar.fromEBNF(gbnf);
  const verdicts = [];
  for (const text of texts) {
    verdicts.push(await xgrammar.Testings.isGrammarAcceptString(grammar, text));
  }
  console.log(JSON.stringify(verdicts));
}

main();
