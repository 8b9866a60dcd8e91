declare module "cmd-shim" {
  export default function cmdShim(target: string, shim: string): Promise<void>
}
