// The sizes, in pixels, on which the graph's layout and its drawing agree.

export const CHARACTER_WIDTH = 6.1;
export const LINE_HEIGHT = 13;
export const PADDING = 7;
