// `narrowc run`.

export async function main(_args: string[]): Promise<undefined> {
  throw new Error("PLACEHOLDER");
}
