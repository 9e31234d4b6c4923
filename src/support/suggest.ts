// Guesses what a misspelt name was meant to be.
import { closest, distance } from "fastest-levenshtein";

/** `; did you mean 'name'?`, or nothing if no candidate is near. */
export function suggestion(name: string, candidates: readonly string[]): string {
  const best = candidates.length ? closest(name, candidates) : undefined;
  return best && distance(name, best) <= 1 + name.length / 3 ? `; did you mean '${best}'?` : "";
}
