export type * from "./nodes.js";
export { RindRenderer, RindUIProvider, useRindUI, type ComponentMap, type Drawn, type RindUI } from "./renderer.js";
export { safeUrl } from "./url.js";
