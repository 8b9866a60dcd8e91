export * as Noise from "./noise"
import { Draft } from "./draft"
import { Loud } from "./loud"

const MIN_GAP_CHARS = 60
const MAX_NOISE_CHARS = 500

const PASSING_TEST =
  / \.\.\. ok$| PASSED(?: +\[ *\d+%\])?$|^PASSED |^\s{0,12}(?:[✓✔√]|\(pass\)|--- PASS:|=== RUN|PASS |ok \d+ )|^test_\w+ ok(?: +\[OK\])?$/
const PROGRESS =
  /^(?:\S+ )?[.sx]+ *\[ *\d+%\]$|^[.sx]{40,}$|[━█▇▆▓░]{6}|\[[=#]{3}[=#> .-]*\] *\d|^(?:remote: )?(?:Counting|Compressing|Receiving|Resolving|Updating|Unpacking) \w+: +\d+%/
const CHORE =
  /^\s{0,8}(?:\[INFO\] )?(?:Requirement already satisfied:|Collecting |Download(?:ing|ed) |Using cached |Compiling |Get:\d|Unpacking |Setting up |Preparing |Selecting previously |Installing build dependencies|Getting requirements |Checking if build backend |Building (?:wheel|editable) |Created wheel |Stored in directory|Attempting uninstall|Found existing installation|Uninstalling )/

const LIBRARY =
  /[/\\](?:site-packages|dist-packages|node_modules|\.cargo|gems)[/\\]|[/\\]lib[/\\]python\d|<frozen |[( ]node:|at (?:java|javax|jdk|sun|org\.junit|org\.apache\.maven|org\.gradle)\./

/** Leaves out passing tests, progress, an installer's chores and the frames of libraries. */
export function omit(lines: ReadonlyArray<Draft.Line>): void {
  const matching = (test: (line: Draft.Line) => boolean): Draft.Line[][] =>
    Draft.stretches(lines, (line) => Draft.isShown(line) && line.text.length < MAX_NOISE_CHARS && test(line))
  for (const passed of matching(({ text }) => PASSING_TEST.test(text)))
    Draft.omit(passed, `${passed.length} lines of passing tests`, MIN_GAP_CHARS)
  for (const steps of matching((line) => (PROGRESS.test(line.text) || CHORE.test(line.text)) && !Loud.isLine(line)))
    Draft.omit(steps.slice(0, -1), `${steps.length - 1} lines of progress`, MIN_GAP_CHARS)
  omitLibraryFrames(lines)
}

/** Counts the repeats of a line. It comes after the passes that may take the line itself. */
export function omitEchoes(lines: ReadonlyArray<Draft.Line>): void {
  const isEcho = (line: Draft.Line, index: number): boolean =>
    line.text === lines[index - 1]?.text && line.text !== "" && Draft.isShown(line) && Draft.isShown(lines[index - 1]!)
  for (const echoes of Draft.stretches(lines, isEcho))
    Draft.omit(echoes, `the same line ${Draft.count(echoes.length, "more time")}`, MIN_GAP_CHARS)
}

/** The first and last frame of a stretch stay: where the library was entered, and where it gave up. */
function omitLibraryFrames(lines: ReadonlyArray<Draft.Line>): void {
  let inLibrary = false
  let indent = 0
  const frames = Draft.stretches(lines, (line) => {
    const depth = line.text.search(/\S/)
    if (Loud.FRAME.test(line.text)) [inLibrary, indent] = [LIBRARY.test(line.text), depth]
    else inLibrary &&= depth > indent
    return inLibrary && Draft.isShown(line)
  })
  for (const stretch of frames) {
    const heads = stretch.flatMap((line, index) => (Loud.FRAME.test(line.text) ? [index] : []))
    if (heads.length > 2)
      Draft.omit(stretch.slice(heads[1], heads.at(-1)), `${heads.length - 2} library frames`, MIN_GAP_CHARS)
  }
}
