import { testLaunches } from "./launches.ts";

testLaunches("vulkan");
