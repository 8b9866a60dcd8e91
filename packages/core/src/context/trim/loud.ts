export * as Loud from "./loud"
import type { Draft } from "./draft"

const TROUBLE =
  /(?<![\w/.-])(?:errors?|fail(?:s|ed|ures?|ing)?|fatal|panic(?:ked)?|exception|traceback|abort(?:ed)?|denied|refused|cannot|can't|could not|unable to|not found|no such|segmentation fault|timed out|killed|conflicts?|not ok|expected|received|critical|undefined reference)(?![\w/-]|\.\w)/i
/** "Error" and "failed" as compilers, git and shells print them under other locales. */
const TRANSLATED =
  /\b(?:fehler|fehlgeschlagen|erreur|errore|erro|fallo|fallito|falh(?:a|ou)|fout|mislukt|hata|chyba)\b(?![/-]|\.\w)|échec|échoué|błąd|lỗi|ошибк|сбой|не удалось|помилк|σφάλμα|エラー|失敗|错误|錯誤|失败|오류|실패/i
const EXCEPTION = /[a-z](?:Error|Exception)\b(?!\.\w)|^(?:E|>) {2}|^\s{0,12}[✗✘×✕●] |\bERR!|\bassert(?:ion)?\b/
const SUMMARY =
  /\b\d+ (?:pass(?:ed|ing)?|skipped|tests?|examples?|warnings?|problems?|vulnerabilities|files? changed)\b|^(?:OK|Tests?:|Test Suites:|test result:|Successfully |TOTAL )|\bBUILD SUCCESS|\bTests run:/

const KINDS = [TROUBLE, TRANSLATED, EXCEPTION, SUMMARY]

/** Whether a line of a log reports an error, a failing test or a summary. Such a line is never cut. */
export function isLine(line: Draft.Line): boolean {
  line.loud ??= KINDS.some((kind) => kind.test(line.text))
  return line.loud
}

/** A failure's report runs from one of these lines to the next heading of another kind. */
const REPORT_START =
  /^={3,} (?:FAILURES|ERRORS) =|^(?:FAIL|ERROR): \S{1,200} \(|^\s{0,8}(?:● |--- FAIL|FAIL |\d+\) )|^---- .{1,200} stdout ----$|^failures:$/
const REPORT_END = /^={3,} [a-zP]|^Ran \d+ tests?|^Tests?(?: Suites)?:|^test result:/
export const FRAME = /^\s{1,12}(?:File ["<]|at )/
/** An error is read together with the lines around it. */
const LINES_BEFORE = 2
const LINES_AFTER = 3

/** For each line of a log, whether it is loud in itself. The code that a stack frame quotes is not. */
export function messages(lines: ReadonlyArray<Draft.Line>): boolean[] {
  let frameDepth = Infinity
  return lines.map((line) => {
    if (line.gap !== undefined) return false
    const depth = line.text.search(/\S/)
    if (FRAME.test(line.text)) frameDepth = depth
    else if (depth <= frameDepth) frameDepth = Infinity
    return frameDepth === Infinity && isLine(line)
  })
}

/** For each line of a log, whether it is part of a failure's report, of a stack trace, or close to a loud line. */
export function zones(lines: ReadonlyArray<Draft.Line>): boolean[] {
  const inZone = lines.map(() => false)
  let inReport = false
  lines.forEach((line, index) => {
    if (line.gap !== undefined) return
    inReport = REPORT_START.test(line.text) || (inReport && !REPORT_END.test(line.text))
    if (inReport) inZone[index] = true
    if (FRAME.test(line.text)) inZone.fill(true, index, index + 2)
    else if (isLine(line)) inZone.fill(true, Math.max(0, index - LINES_BEFORE), index + LINES_AFTER + 1)
  })
  return inZone
}
