export * as DirectFetch from "./direct-fetch"
import { Agent, request } from "node:http"
import { buffer } from "node:stream/consumers"

const agent = new Agent({ keepAlive: true })

/** Pi's own `fetch` sends even loopback requests through the user's proxy, which must never see the token or the events. */
export const fetch = (url: string, { method, headers, body, signal }: RequestInit): Promise<Response> =>
  new Promise((resolve, reject) => {
    const options = { agent, method, headers: headers as Record<string, string>, signal: signal ?? undefined }
    request(url, options, (reply) => {
      const status = reply.statusCode
      resolve(buffer(reply).then((bytes) => new Response(bytes.length > 0 ? bytes : null, { status })))
    })
      .on("error", reject)
      .end(body)
  })
