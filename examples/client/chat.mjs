// What a game's page does to log in, chat and walk. `connect` comes from orrery-client.js.

export async function play(connect, show) {
  const client = await connect({
    url: "http://localhost:8642/",
    name: "ann",
    password: "her password",
    onPlace() {
      if (this.spaceId !== 0) this.callCell("say", "hello");
    },
    onEnter: (entity) => show(`${entity.type.name} ${entity.id} is near`),
    onCall: (entity, method, [text]) => method === "hear" && show(`${entity.id} says ${text}`),
    onEnd: (farewell, text) => show(`${farewell} ${text}`),
  });
  const stepNorth = () => {
    const [x, y, z] = client.player.position;
    client.move(client.wrapped([x, y, z + 0.2]), [0, 0, 0]);
  };
  return { client, stepNorth };
}
