// Where npm runs no scripts, the first run of rind does this instead.
import { binary, fail } from "./binary.js";

try {
  binary();
} catch (error) {
  fail(error);
}
