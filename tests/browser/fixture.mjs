// A browser, and for each test a scratch folder and the programs that it starts.
// DIRECTOR and CHROMIUM name the programs, if they are not build/director and chromium on the PATH.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const DIRECTOR = process.env.DIRECTOR ?? join(ROOT, "build", "director");
const PATIENCE = 60_000;

export function launchBrowser() {
  const { chromium } = createRequire(join(ROOT, ".ci", "package.json"))("playwright-core");
  const found = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? found().trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

export async function waitFor(what, condition) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(25)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`timed out waiting for ${what}`);
}

export async function stop(program) {
  if (program.exitCode !== null || program.signalCode !== null) return;
  program.kill();
  await once(program, "exit");
}

export class Fixture {
  folder = mkdtempSync(join(tmpdir(), "director-test-"));
  rules = join(this.folder, "rules");
  #programs = [];
  #faults = [];

  constructor(browser) {
    this.browser = browser;
    mkdirSync(this.rules);
  }

  write(name, text) {
    writeFileSync(join(this.rules, name), text);
  }

  // Gives the program with its first line of output, as `announced`.
  async start(...words) {
    const program = spawn(DIRECTOR, [...words.map(String), "--json"], {
      env: { ...process.env, DIRECTOR_TOKENS: join(this.folder, "tokens") },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#programs.push(program);
    for await (const line of createInterface(program.stdout))
      return Object.assign(program, { announced: JSON.parse(line) });
    throw new Error(`director ${words.join(" ")} did not start`);
  }

  async inspect(...words) {
    this.inspector = await this.start("inspect", ...words);
    const { url } = this.inspector.announced;
    const page = await this.browser.newPage({ viewport: { width: 1400, height: 900 } });
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.#faults.push(error.stack));
    page.on("request", (sent) => sent.url().startsWith(url) || this.#faults.push(sent.url()));
    page.on("console", (line) => /Policy/.test(line.text()) && this.#faults.push(line.text()));
    await page.goto(url);
    await page.locator("#status").waitFor();
    return page;
  }

  // Asks the match itself, not the page.
  async call(method, params) {
    const body = JSON.stringify({ calls: [{ method, params }] }, (_, value) =>
      typeof value === "bigint" ? `${value}n` : value,
    ).replace(/"(\d+)n"/g, "$1");
    const response = await fetch(`${this.inspector.announced.url}exchange`, {
      method: "POST",
      body,
    });
    const [answer] = (await response.json()).answers;
    assert.equal(answer.error, undefined);
    return answer.result;
  }

  stateWhen(what, holds) {
    return waitFor(what, async () => {
      const state = await this.call("state");
      return holds(state) && state;
    });
  }

  sees(selector, text) {
    return this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  // Where a point of the world is on the screen, from what the map says is under the pointer.
  async locate({ x, y }) {
    const box = await this.page.locator("#map").boundingBox();
    let last = "";
    const read = async (across) => {
      await this.page.mouse.move(box.x + across, box.y + 50);
      last = await waitFor("the map's reading", async () => {
        const text = await this.page.locator("#map-reading").textContent();
        return text !== last && text;
      });
      return last.match(/-?[\d.]+/g).map(Number);
    };
    await this.page.mouse.move(0, 0);
    await this.page.locator("#map-reading").waitFor({ state: "hidden" });
    const [[left, top], [right]] = [await read(50), await read(450)];
    const scale = 400 / (right - left);
    return [box.x + 50 + (x - left) * scale, box.y + 50 + (y - top) * scale];
  }

  async close() {
    await this.page?.close();
    await Promise.all(this.#programs.map(stop));
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.#faults, []);
  }
}
