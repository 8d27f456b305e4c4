// Imported first, so that React finds a document when it loads.
import { JSDOM } from "jsdom";

const { window } = new JSDOM("<!doctype html><body></body>", { url: "http://localhost/" });
class ResizeObserver {
  observe = () => undefined;
  disconnect = () => undefined;
}
Object.assign(globalThis, {
  window, ResizeObserver, IS_REACT_ACT_ENVIRONMENT: true,
  document: window.document, navigator: window.navigator, FormData: window.FormData, localStorage: window.localStorage,
  addEventListener: window.addEventListener.bind(window), removeEventListener: window.removeEventListener.bind(window),
  matchMedia: () => ({ matches: false, addEventListener: () => undefined, removeEventListener: () => undefined }),
});
