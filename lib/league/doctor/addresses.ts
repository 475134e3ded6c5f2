/** Whether each address of a match answers: our port, our tunnel and the opponent's. */
import { rival, type Role } from "../../chase/mod.ts";
import { isLoopback } from "../../platform/network.ts";
import { printable } from "../../platform/text.ts";
import { declaredPaths, serveLeague } from "../peer/server.ts";
import { connect, HttpError, type ListedTool } from "../peer/session.ts";
import { type LeagueTool, TOOL_ARGUMENTS } from "../protocol/wire.ts";
import type { Settings } from "../settings/settings.ts";
import { diagnose } from "./diagnosis.ts";
import { type CheckResult, failed, passed, skipped } from "./finding.ts";

/** We never call `receive_control`, so a peer without it is playable. */
const NEEDED: readonly LeagueTool[] = ["negotiate", "receive_turn", "submit_audit"];

export interface OwnServer extends AsyncDisposable {
  /** Whether calls to `url` arrive at this very process. */
  reach(url: string): Promise<CheckResult>;
}

/** Serves as `play` would, but takes no greeting: one that we acknowledged would be lost. */
export function listen({ network, team }: Settings): OwnServer {
  const probes = new Set<unknown>();
  let refused = false;
  const onRefusal = (): void => void (refused = true);
  const paths = declaredPaths(team);
  const serving = serveLeague({ ...network, paths, onRefusal }, (tool, body) => {
    if (tool !== "receive_control") return "This peer is checking its set-up. Try again shortly.";
    probes.add(Object(body).payload);
    return null;
  });

  async function reach(url: string): Promise<CheckResult> {
    const payload = crypto.randomUUID();
    try {
      const session = await connect(url, network.callTimeoutMs);
      await session.call("receive_control", { kind: "status", sender: "police", payload })
        .finally(() => session.close());
    } catch (error) {
      const named = refused && error instanceof HttpError && /to the host ([^"]+)/.exec(error.said);
      if (!named) return failed(diagnose(url, error));
      const host = printable(named[1], 100);
      return failed(
        `${url} reaches us under the host name ${host}, which we answer with HTTP 421. ` +
          `Add public_hosts = ["${host}"] under [network] in game.toml.`,
      );
    }
    if (probes.has(payload)) return passed(`${url} reaches this peer.`);
    return failed(`${url} leads to another peer. Point the tunnel at port ${network.port}.`);
  }

  return { reach, [Symbol.asyncDispose]: () => serving.close() };
}

export async function checkPublicUrl(
  { team, network }: Settings,
  server: OwnServer | null,
  only?: Role,
): Promise<CheckResult> {
  const { cop: police, thief } = team.mcp_servers;
  const urls = [...new Set(only ? [{ police, thief }[only]] : [police, thief])]
    .filter((url) => !isOwnPort(url, network.port));
  if (urls.length === 0) return skipped("No tunnel is set as mcp_servers under [game].");
  if (server === null) return skipped("It cannot be tried until the port is free.");
  const findings = await Promise.all(urls.map(server.reach));
  const failure = findings.find(({ state }) => state === "failed");
  if (failure === undefined) return passed(findings.map(({ detail }) => detail).join("\n"));
  const split = "If each role has its own process, check each with --only and its --port.";
  return urls.length > 1 ? failed(`${failure.detail}\n${split}`) : failure;
}

function isOwnPort(url: string, port: number): boolean {
  return isLoopback(url) && Number(new URL(url).port || 80) === port;
}

/** Lists the opponent's tools and calls none, so no game starts. */
export async function checkOpponent(settings: Settings, only?: Role): Promise<CheckResult> {
  const { opponentUrls } = settings.network;
  if (opponentUrls === null) return skipped("None is set, so play starts a sparring partner.");
  const urls = only ? [opponentUrls[rival(only)]] : [...new Set(Object.values(opponentUrls))];
  const findings = await Promise.all(urls.map((url) => checkUrl(url, settings)));
  const detail = findings.map((finding) => finding.detail).join("\n");
  const down = findings.filter(({ state }) => state === "failed").length;
  if (down === 0) return passed(detail);
  const maybe = "Some teams start each role's peer only for its own sub-games: ask them.";
  return failed(down < urls.length ? `${detail}\n${maybe}` : detail);
}

async function checkUrl(url: string, { network, team }: Settings): Promise<CheckResult> {
  if (isOwnPort(url, network.port) || Object.values(team.mcp_servers).includes(url)) {
    return failed(`${url} is our own address. Give the other team's URL, or choose another port.`);
  }
  try {
    const session = await connect(url, network.callTimeoutMs);
    const fault = toolFault(await session.tools().finally(() => session.close()));
    return fault === null ? passed(`${url} serves the league's tools.`) : failed(`${url} ${fault}`);
  } catch (error) {
    return failed(diagnose(url, error));
  }
}

function toolFault(tools: readonly ListedTool[]): string | null {
  const names = tools.map(({ name }) => name);
  const missing = NEEDED.filter((tool) => !names.includes(tool));
  const offered = printable(names.join(", "), 160) || "none";
  if (missing.length === NEEDED.length) {
    return `is an MCP server, but no league peer (its tools: ${offered}). Check the URL.`;
  }
  if (missing.length > 0) {
    return `speaks another wire, which Gridlock cannot play: it lacks ${missing.join(" and ")} ` +
      `(its tools: ${offered}). Ask the other team to run the reference-v3 wire.`;
  }
  for (const tool of NEEDED) {
    const { properties, required = [] } = tools[names.indexOf(tool)].inputSchema;
    const expected = TOOL_ARGUMENTS[tool], takes = Object.keys(properties ?? {});
    const fits = takes.length === 0 || takes.includes(expected);
    if (fits && required.every((name) => name === expected)) continue;
    return `speaks another wire: its ${tool} takes ${printable(takes.join(", "), 80)}. ` +
      `Ask the other team to take only "${expected}", as the reference-v3 wire does.`;
  }
  return null;
}
