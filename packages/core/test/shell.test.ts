import { expect, test } from "bun:test"
import { array, assert, constantFrom, property } from "fast-check"
import { Shell } from "../src/call/shell"

const values = (text: string) => Shell.parse(text).commands.map(({ words }) => words.map(({ value }) => value))

test("reads lists, pipes, variables and redirects", () => {
  const { commands, complete } = Shell.parse(`cd /a && A=1 B="x y" python -m p "a b" 'c' 2>&1 | tail -n 3 > o.txt`)
  expect(complete).toBe(true)
  expect(commands.map(Shell.program)).toEqual(["cd", "python", "tail"])
  expect(commands[1]?.variables.map(({ value }) => value)).toEqual(["A=1", "B=x y"])
  expect(commands[1]?.words.map(({ value }) => value)).toEqual(["python", "-m", "p", "a b", "c"])
  expect(commands.map(({ piped }) => piped)).toEqual([false, false, true])
  expect(commands.map(({ writes }) => writes)).toEqual([[], [], ["o.txt"]])
})

test("the text of a here-document is not a command", () => {
  const { commands } = Shell.parse("cat > a.py <<EOF && python a.py\nrm -rf x\nEOF\n")
  expect(commands.map(Shell.program)).toEqual(["cat", "python"])
  expect(commands[0]).toMatchObject({ writes: ["a.py"], heredoc: "rm -rf x\n" })
  expect(commands[1]).toMatchObject({ writes: [], heredoc: undefined })
})

test("finds commands inside loops and substitutions", () => {
  expect(values("for f in a; do (rm $f); done; ls $(pwd)")).toEqual([["rm", "$f"], ["ls", "$(pwd)"], ["pwd"]])
  expect(Shell.parse("ls $(pwd)").commands.map(({ nested }) => nested)).toEqual([false, true])
})

test("an export or a bare assignment has variables and no program", () => {
  const { commands } = Shell.parse("export A=1; B=2; make 2>/dev/null all")
  expect(commands.map(({ variables }) => variables.map(({ text }) => text))).toEqual([["A=1"], ["B=2"], []])
  expect(commands.map(({ words }) => words.length)).toEqual([0, 0, 2])
})

test("broken, deep or overlong text is read without a crash", async () => {
  expect(Shell.parse(`echo "open`).complete).toBe(false)
  expect(Shell.parse("a ".repeat(Shell.MAX_SCRIPT_CHARS)).complete).toBe(false)
  expect(values(Array(5000).fill("a").join(" && "))).toHaveLength(5000)
  const piece = constantFrom(..."a b=1 | && ; ( ) $( ' \" ` <<E E > \\ { } \n é".split(" "), " ")
  await assert(
    property(array(piece, { maxLength: 30 }), (pieces) => {
      const text = pieces.join("")
      return Shell.parse(text).commands.every(({ words }) => words.every((word) => text.includes(word.text)))
    }),
    { seed: 1, numRuns: 500 },
  )
})
