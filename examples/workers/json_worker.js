// A worker for `--driver lines` that accepts JSON. For another parser, change `check`.
//
//     gramlearn learn --seeds DIR -o json.ebnf --driver lines -- node json_worker.js

"use strict";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

function check(bytes) {
  JSON.parse(utf8.decode(bytes));
}

function answer(bytes) {
  try {
    check(bytes);
    return "accept\n";
  } catch (error) {
    return `reject ${error.message.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}\n`;
  }
}

let unread = Buffer.alloc(0);
let inputsLeft = 0;

process.stdin.on("data", (chunk) => {
  unread = Buffer.concat([unread, chunk]);
  let answers = "";
  for (let newline; (newline = unread.indexOf("\n")) >= 0; ) {
    // The line is a request's count of inputs, or else the length of the input that follows it.
    const number = Number(unread.toString("ascii", 0, newline));
    const end = newline + 1 + (inputsLeft === 0 ? 0 : number);
    if (end > unread.length) break;
    if (inputsLeft === 0) {
      inputsLeft = number;
    } else {
      answers += answer(unread.subarray(newline + 1, end));
      inputsLeft -= 1;
    }
    unread = unread.subarray(end);
  }
  process.stdout.write(answers);
});
process.stdout.write("ready\n");
