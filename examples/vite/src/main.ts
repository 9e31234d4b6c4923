import { requestDevice } from "narrowc/webgpu";
import { hash } from "./hash.cl";

const values = BigUint64Array.of(1n, 2n, 3n, 4n);
await hash(await requestDevice(), values.length, values, 0x9e3779b97f4a7c15n);
document.querySelector("#hashes")!.textContent = values.join("\n");
