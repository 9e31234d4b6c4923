// Highlighting. MLIR, LLVM IR and SPIR-V assembly mark their names alike, so one mode serves them all.
import { StreamLanguage } from "@codemirror/language";
import { simpleMode } from "@codemirror/legacy-modes/mode/simple-mode";

const string = { regex: /"(?:[^"\\]|\\.)*"?/, token: "string" };
const number = { regex: /-?(?:0x[\da-f]+|\d+\.?\d*(?:e[-+]?\d+)?)[iufh]?|(?:true|false)\b/i, token: "number" };

export const irLanguage = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /(?:\/\/|;).*/, token: "comment" },
      string,
      { regex: /%[-\w.$#]+/, token: null },
      { regex: /[@^][-\w.$]+/, token: "labelName" },
      { regex: /[-\w.$]+:/, sol: true, token: "labelName" },
      { regex: /[#!][\w.]+/, token: "meta" },
      {
        regex: /x?(?:[su]?i\d+|b?f\d\w*|index|ptr|void|half|bfloat|float|double|label|(?:memref|vector)(?=<))\b/,
        token: "typeName",
      },
      number,
      { regex: /[A-Za-z_][\w.]*/, token: "keyword" },
    ],
  }),
);

/** It also does for JSON. */
export const wgslLanguage = StreamLanguage.define(
  simpleMode({
    start: [
      { regex: /\/\/.*/, token: "comment" },
      string,
      { regex: /@\w+/, token: "meta" },
      {
        regex:
          /(?:fn|let|var|const|override|struct|enable|if|else|switch|case|default|loop|for|while|continuing|break|continue|return)\b/,
        token: "keyword",
      },
      { regex: /(?:[iuf]32|f16|bool|vec[234]\w?|array|atomic|ptr)\b/, token: "typeName" },
      number,
      { regex: /\w+(?=\()/, token: "labelName" },
      { regex: /\w+/, token: null },
    ],
  }),
);
