// SPIR's address spaces.

export const AddressSpace = { Private: 0, Global: 1, Constant: 2, Local: 3, Generic: 4 } as const;
