// The names that values had in the source, as byte strings, for emitters to reuse.
import { SideTable, type Value } from "./handles.ts";

export class ValueNames {
  private readonly texts: string[] = [];
  /** One more than the place of each value's name. */
  private readonly places = new SideTable<Value>();

  get(value: Value): string | undefined {
    const place = this.places.get(value);
    return place ? this.texts[place - 1] : undefined;
  }

  has(value: Value): boolean {
    return this.places.get(value) > 0;
  }

  set(value: Value, name: string): void {
    this.places.set(value, this.texts.push(name));
  }

  /** Gives `heir` the name of `from`, unless it has one. */
  inherit(heir: Value, from: Value): void {
    const place = this.places.get(from);
    if (place && !this.places.get(heir)) this.places.set(heir, place);
  }
}
