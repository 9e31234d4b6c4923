// Turns the buffer of a two-dimensional launch into pixels.
import { type Element, type Packing, spellValue, unpackValues } from "../../../src/api/values.ts";
import type { Size3 } from "../../../src/target/reflection.ts";

export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly rgba: Uint8ClampedArray<ArrayBuffer>;
}

/** Colours from the least value to the greatest. */
const PALETTE = [
  [9, 10, 40],
  [58, 44, 170],
  [190, 70, 170],
  [255, 150, 80],
  [255, 244, 200],
];

function colourAt(fraction: number): number[] {
  const position = fraction * (PALETTE.length - 1);
  const [low, high] = [PALETTE[Math.floor(position)], PALETTE[Math.ceil(position)]];
  return low.map((channel, i) => channel + (high[i] - channel) * (position % 1));
}

/** NaN and infinities are black. */
function heatMap(values: readonly number[]): (pixel: number) => number[] {
  const finite = values.filter(Number.isFinite);
  const least = finite.reduce((a, b) => Math.min(a, b), Infinity);
  const span = finite.reduce((a, b) => Math.max(a, b), -Infinity) - least;
  return (pixel) => (Number.isFinite(values[pixel]) ? colourAt((values[pixel] - least) / span || 0) : [0, 0, 0]);
}

/** One value for each invocation is a heat map, and three or four bytes are its colour. Anything else is no picture. */
export function pictureOf(bytes: Uint8Array, element: Element, packing: Packing, size: Size3): Picture | undefined {
  const [width, height] = size;
  const channels = bytes.length / packing.stride(element) / (width * height);
  const isColour = element.name === "u8" && (channels === 3 || channels === 4);
  if (height === 1 || !(isColour || channels === 1)) return undefined;
  const colourOf = isColour
    ? (pixel: number) => bytes.subarray(pixel * channels, (pixel + 1) * channels)
    : heatMap(unpackValues(bytes, element, packing).map((bits) => Number(spellValue(bits, element))));
  const rgba = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) rgba.set(colourOf(pixel), 4 * pixel);
  return { width, height, rgba };
}
