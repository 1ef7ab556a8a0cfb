// The bundle's name, for the type checker: a game's page imports it as "./orrery-client.js".

export * from "./index";
