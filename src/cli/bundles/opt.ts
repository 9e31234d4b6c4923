// The bundle for `narrowc opt` alone.

import * as opt from "../opt.ts";
import { statusOf } from "../status.ts";

export const main = (args: string[]): Promise<number | undefined> => statusOf(opt.main(args.slice(1)));
