// Bytes by name. An enum, since the bundler inlines its members into the loops that read text.

export enum Ascii {
  Newline = 10,
  Space = 32,
  Quote = 34,
  Hash = 35,
  Percent = 37,
  Dot = 46,
  Zero = 48,
  Equals = 61,
  Backslash = 92,
  Caret = 94,
  ClosingBrace = 125,
}
