// What the bundle's reading of records costs, at three sizes of a view.

import { Client } from "../dist/client/orrery-client.js";

const count = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...count(n >> 7)]);
const zeros = (length) => Array(length).fill(0);
const each = (size, record) => Uint8Array.from(Array.from({ length: size }, (_, n) => record(n)).flat());

// Ten ticks a second, one type without members, its player, and that one's cell part in space 1.
const LOGIN = Uint8Array.from([1, 0, 0, 32, 65, 7, 1, 1, 80, ...zeros(4), 4, 1, 0, 0, 5, 1, 1, ...zeros(27)]);

console.log("ns a record in the JavaScript client");
for (const size of [20, 200, 2000]) {
  const client = new Client({ send() {}, close() {} });
  client.receive(LOGIN);
  const messages = {
    enter: each(size, (n) => [8, ...count(n + 2), ...zeros(17)]),
    move: each(size, (n) => [0x93, ...count(n), 1, 2, 3, 4]),
    leave: each(size, () => [9, 0]),
  };
  const times = { enter: [], move: [], leave: [] };
  for (let round = 0; round < 200_000 / size; round++) {
    for (const [name, message] of Object.entries(messages)) {
      const start = performance.now();
      client.receive(message);
      times[name].push((1e6 * (performance.now() - start)) / size);
    }
  }
  if (client.farewell) throw new Error(`the session ended as ${client.farewell}`);
  const medians = Object.entries(times).map(
    ([name, all]) => `${name} ${all.sort((a, b) => a - b)[all.length >> 1] | 0}`,
  );
  console.log(`  ${size} in view: ${medians.join(", ")}`);
}
