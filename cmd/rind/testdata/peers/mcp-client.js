// Uses `rind mcp serve` through the official client, and prints what it got as JSON.
//
//   node mcp-client.js TOOL ARGUMENTS [TOOL ARGUMENTS]...
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "peer", version: "1" });
client.onerror = (error) => {
  console.error(error); // such as a line of output that isn't the protocol
  process.exitCode = 1;
};
const env = Object.fromEntries(Object.entries(process.env).map(([name, value]) => [name, value ?? ""]));
await client.connect(new StdioClientTransport({ command: "rind", args: ["mcp", "serve"], env }));

const { tools } = await client.listTools();
const results = [];
for (const args = process.argv.slice(2); args.length > 0; ) {
  const [name = "", text = "{}"] = args.splice(0, 2);
  results.push(await client.callTool({ name, arguments: JSON.parse(text) }));
}
await client.close();
console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), results }));
