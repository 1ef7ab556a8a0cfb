// Plugs the page's parts together.

import { Connection } from "./connection";
import { Controls } from "./controls";
import { byId } from "./dom";
import { listenForKeys } from "./keyboard";
import { Key } from "./legend";
import { Notices } from "./notices";
import { ActorPanel } from "./panel/actor";
import { Charts } from "./panel/charts";
import { ParameterPanel } from "./panel/parameters";
import { Tabs } from "./panel/tabs";
import type { Frame, Message, World } from "./protocol";
import { Stage } from "./world/stage";

const ZOOM_STEP = 1.5;
const PANS: Record<string, [number, number]> = {
  ArrowLeft: [80, 0],
  ArrowRight: [-80, 0],
  ArrowUp: [0, 80],
  ArrowDown: [0, -80],
};

let world: World | undefined;
let run: number | undefined;
let isDrawDue = false;

const send = (message: Message) => connection.send(message);
const controls = new Controls(send);
const notices = new Notices(
  () => send({ do: "restart" }),
  () => controls.restartAtRandom(),
);
const charts = new Charts();
const parameters = new ParameterPanel(send);
const actor = new ActorPanel((id) => stage.follow(id));
const tabs = new Tabs(drawPanels);
const stage = new Stage((view) => send({ do: "view", ...view }), noteFollowed);
const key = new Key(stage);
const connection = new Connection((link) => {
  notices.showLink(link);
  if (link.state === "open") stage.ask();
}, take);

function noteFollowed(id: number): void {
  actor.choose(id);
  if (id !== 0) byId("hint").classList.add("taken");
  if (id !== 0 || tabs.current === "actor") tabs.choose(id === 0 ? "charts" : "actor");
}

function take(frame: Frame): void {
  const { status, answers } = frame.head;
  world = frame.head.world ?? world;
  if (!world) return;
  if (run !== undefined && run !== status.run) {
    stage.reset();
    charts.reset();
    parameters.reset();
    notices.clearToasts();
  }
  run = status.run;
  if (frame.head.world) parameters.show(world.parameters);
  document.body.classList.toggle("no-map", world.maps.length === 0);
  document.body.classList.toggle("game", status.isGame);
  stage.take(frame, world);
  actor.take(frame, world);
  charts.take(frame);
  controls.show(status, world, performance.now());
  notices.showStatus(status);
  for (const answer of answers) {
    if (!parameters.showRefusal(answer)) notices.toast(answer);
  }
  drawPanels();
}

function drawPanels(): void {
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    key.show();
    charts.show();
    if (tabs.current === "actor") actor.show();
  });
}

const actions: Record<string, () => void> = {
  "zoom-in": () => stage.zoom(ZOOM_STEP),
  "zoom-out": () => stage.zoom(1 / ZOOM_STEP),
  fit: () => stage.fit(),
  follow: () => stage.followNext(),
  unfollow: () => stage.follow(0),
  step: () => send({ do: "step" }),
  help: () => byId<HTMLDialogElement>("help").showModal(),
};
for (const element of document.querySelectorAll<HTMLElement>("[data-action]")) {
  element.addEventListener("click", () => actions[element.dataset.action ?? ""]?.());
}

listenForKeys([
  { keys: [" "], help: ["Space", "Play or pause"], act: () => controls.togglePause() },
  { keys: ["."], help: [".", "One tick"], act: () => actions.step?.() },
  { keys: ["[", "]"], help: ["[ ]", "Slower, faster"], act: (key) => controls.changeSpeed(key === "[" ? -1 : 1) },
  { keys: Object.keys(PANS), help: ["← ↑ ↓ →", "Pan"], act: (key) => stage.pan(...(PANS[key] ?? [0, 0])) },
  { keys: ["+", "=", "-"], help: ["+ −", "Zoom"], act: (key) => stage.zoom(key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP) },
  { keys: ["0"], help: ["0", "The whole world"], act: () => stage.fit() },
  { keys: ["f"], help: ["F", "Follow an actor near the middle"], act: () => stage.followNext() },
  { keys: ["Escape"], help: ["Esc", "Stop following"], act: () => stage.follow(0) },
  { keys: ["?"], help: ["?", "This help"], act: () => actions.help?.() },
]);

// A new token in the address is a new server.
addEventListener("hashchange", () => location.reload());
notices.showLink({ state: "connecting" });
connection.open();
