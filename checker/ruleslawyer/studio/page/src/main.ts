/** Which page shows. The address's fragment names the open file, so a reload comes back to it. */

import { button, fill, h, reasonOf, select, trouble } from "./dom";
import { OpenFile } from "./file";
import { get } from "./server";
import type { Listing } from "./shapes";
import { addressOf, type Open, startPage } from "./start";
import { Workbench } from "./workbench";

let bench: Workbench | undefined;
let latest = 0;

const open: Open = (name, { notice = "" } = {}) => {
  history.pushState(null, "", addressOf(name));
  return show(notice);
};

async function show(notice = ""): Promise<void> {
  const turn = ++latest;
  const wanted = new URLSearchParams(location.hash.slice(1));
  try {
    const listing = await get<Listing>("folder");
    const name = wanted.get("file") ?? listing.first;
    const file = name ? await OpenFile.open(listing.root, name).catch((error) => `${name}: ${reasonOf(error)}`) : "";
    if (turn !== latest) return;
    bench?.close();
    bench = typeof file === "string" ? undefined : new Workbench(file, wanted.has("written"), open);
    if (notice) bench?.say(notice);
    const files = [...new Set([...listing.files, name])].map((each): [string, string] => [each, each]);
    const home = button("ruleslawyer", () => open(""), { class: "brand", title: "Your files, starters and examples" });
    document.title = `${bench ? `${name} · ` : ""}ruleslawyer studio`;
    fill(
      document.body,
      h("header", { class: "top" }, home, bench && select("File", files, name, open), bench?.tools),
      typeof file === "string" && file && trouble(file),
      bench?.element ?? startPage(listing, open),
    );
  } catch (error) {
    if (bench) bench.say(reasonOf(error));
    else fill(document.body, trouble(error));
  }
}

addEventListener("popstate", () => show());
addEventListener("focus", () => bench?.reread());
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  bench?.save();
});
show();
