export * as Code from "./code"

const DEFINITION =
  /^\s{0,8}(?:(?:export|default|pub|public|protected|private|static|abstract|final|async) ){0,4}(?:def|class|function|func|fn|interface|struct|enum|trait|impl|type) |^\s{0,8}(?:public|protected) [^=;]{1,120}\(/
const IMPORT = /^(?:from \S+ )?import |^use \w+::|^#include /

export function defines(line: string): boolean {
  return DEFINITION.test(line)
}

export function imports(line: string): boolean {
  return IMPORT.test(line)
}
