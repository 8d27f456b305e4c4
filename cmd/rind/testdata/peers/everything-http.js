// Runs server-everything over streamable HTTP, and prints its address. Left to
// itself it would listen on every interface, at a fixed port.
import { Server } from "node:http";

const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  this.once("listening", () => {
    const address = this.address();
    if (address && typeof address === "object") console.log(`http://127.0.0.1:${address.port}/mcp`);
  });
  return listen.call(this, { host: "127.0.0.1", port: 0 });
};
await import(import.meta.resolve("@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js"));
