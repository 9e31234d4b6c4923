// The bundle for `narrowc compile` alone.

import * as compile from "../compile.ts";
import { statusOf } from "../status.ts";

export const main = (args: string[]): Promise<number | undefined> => statusOf(compile.main(args.slice(1)));
