// Makes the calls in CALLS through the official client, and prints the tools and the answers.
const load = require("node:module").createRequire(`${process.env.TOOLS}/`);
const { Client } = load("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = load("@modelcontextprotocol/sdk/client/stdio.js");

async function main() {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.env.CLAIMANT, args: ["mcp"], env: process.env }));
  const tools = (await client.listTools()).tools.map((tool) => tool.name);
  const answers = [];
  for (const [name, args] of JSON.parse(process.env.CALLS)) {
    const answer = client.callTool({ name, arguments: args }, undefined, { timeout: 300_000 }).then(
      (result) => (result.isError ? "error: " : "") + result.content[0].text,
      (error) => `refused: ${error.message}`,
    );
    answers.push(await answer);
  }
  await client.close();
  console.log(JSON.stringify({ tools, answers }));
}

main();
