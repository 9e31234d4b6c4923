// The amdgpu dialect.
export {}; // PLACEHOLDER
