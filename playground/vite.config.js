import { defineConfig } from "vite";

export default defineConfig({
  // The built page works from any folder of any static host.
  base: "./",
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 1024 },
});
