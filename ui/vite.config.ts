import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The content security policy allows no data: URLs.
  build: { assetsInlineLimit: 0, reportCompressedSize: false },
});
