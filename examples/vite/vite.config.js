import narrowc from "narrowc/plugin";

export default { plugins: [narrowc.vite()] };
