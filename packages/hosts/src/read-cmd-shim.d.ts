declare module "read-cmd-shim" {
  /** What the shim runs, relative to its folder. Rejects for a file that is no shim. */
  export default function readCmdShim(path: string): Promise<string>
}
