export * as Normalise from "./normalise"

/** What differs between two runs of the same thing. Every repeat is bounded, so no pattern can backtrack far. */
const NOISE: ReadonlyArray<readonly [RegExp, string]> = [
  // oxlint-disable-next-line no-control-regex -- terminal colours
  [/\u001b\[[\d;]{0,20}[a-z]/gi, ""],
  [/\b\d{4}[-/]\d\d[-/]\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)?)?/g, "<time>"],
  [/\b\d{1,2}:\d\d:\d\d(?:[.,]\d{1,9})?/g, "<time>"],
  [/\b\d{1,9}(?:\.\d{1,9})? ?(?:[nµum]?s|secs?|seconds?|min|minutes?)\b/g, "<time>"],
  [/\b0x[\da-f]{4,16}\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b(?=[a-f]{0,63}\d)[\da-f]{10,64}\b/gi, "<id>"],
  // A Java object's hash, and a Rust thread's number.
  [/(?<=\w@)[\da-f]{6,8}\b|(?<=' \()\d{1,10}(?=\) panicked)/g, "<id>"],
  [/\b(pid|process|thread|seed)[ =:#]{1,3}\d{1,20}/gi, "$1 <id>"],
  [/\b(?:localhost|\d{1,3}(?:\.\d{1,3}){3}):\d{1,5}/g, "<address>"],
  [/\btmp[\w.-]{6,40}/g, "<temp>"],
]
const FOLDERS = /(?<![^\s"'`(=[])[^\s"'`(=[]{0,300}[/\\](?=[\w<.])/g
const POSITION = /\bline \d{1,9}|(?<=\.[a-z]{1,5}|cd)(?::\d{1,9}){1,2}|(?<=\.[a-z]{1,5})\(\d{1,9},\d{1,9}\)/g

/** Takes times, addresses and generated names out. Counts and values stay: when they change, something happened. */
export function noise(text: string): string {
  return NOISE.reduce((result, [pattern, mark]) => result.replace(pattern, mark), text)
}

/** Also takes out folders and line numbers, which move while an error stays the same. A file keeps its name. */
export function errorLine(line: string): string {
  return noise(line).replace(FOLDERS, "").replace(POSITION, "").replaceAll(/\s+/g, " ").trim()
}
