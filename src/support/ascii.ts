// Bytes by name. An enum, since the bundler inlines its members into the loops that read text.

export enum Ascii {
  Newline = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Percent = 37,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Zero = 48,
  Colon = 58,
  Semicolon = 59,
  Equals = 61,
  At = 64,
  Backslash = 92,
  Caret = 94,
  OpeningBrace = 123,
  ClosingBrace = 125,
}
