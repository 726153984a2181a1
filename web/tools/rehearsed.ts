// The part of the page that rehearsal.js runs under Node.
export { Core } from "../src/core";
export { services } from "../src/services";
