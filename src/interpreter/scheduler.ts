// Runs a workgroup: each invocation in turn as far as it can go, and then all past the barrier at which they wait.
import type { Frame, Invocation, Meeting } from "./invocation.ts";
import type { Machine } from "./machine.ts";
import { Fault } from "./values.ts";

export function runWorkgroup(machine: Machine, group: readonly Invocation[], findsRaces: boolean): void {
  const { subgroupSize } = group[0].grid;
  do {
    for (let start = 0; start < group.length; start += subgroupSize) {
      const subgroup = group.slice(start, start + subgroupSize);
      do {
        for (const invocation of subgroup) {
          machine.memory.horizon = findsRaces ? invocation.horizon : undefined;
          machine.resume(invocation);
        }
      } while (meet(machine, subgroup, "sub-group"));
    }
  } while (meet(machine, group, "workgroup"));
}

/** Lets the members pass the op of that scope at which they wait, if there is one. */
function meet(machine: Machine, members: readonly Invocation[], scope: Meeting["scope"]): boolean {
  const first = members.find((member) => member.waiting?.scope === scope);
  if (!first) return false;
  const meeting = first.waiting!;
  machine.current = first;
  machine.at(meeting.op, () => {
    const absent = members.find((member) => !isSamePlace(member.frame, first.frame));
    if (absent) throw divergence(absent, scope);
    meeting.resolve(members);
  });
  for (const member of members) member.waiting = undefined;
  return true;
}

/** The same op, through the same calls. */
function isSamePlace(first: Frame | undefined, second: Frame | undefined): boolean {
  let a = first;
  let b = second;
  while (a && b && a.next === b.next) [a, b] = [a.caller, b.caller];
  return !a && !b;
}

function divergence({ grid, id, waiting }: Invocation, scope: Meeting["scope"]): Fault {
  const name = grid.name(id);
  return new Fault(
    `divergent barrier: the whole ${scope} must reach this, but ${name} ${waiting ? "waits at another" : "has returned"}`,
    waiting ? [{ op: waiting.op, message: `${name} waits here` }] : [],
  );
}
