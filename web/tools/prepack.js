// A build may lack the shaders for WebGPU, but a tarball may not: whoever installs it could not add them.
import { findProgram } from './wgsl.js';

const missing = ['glslang', 'tint'].filter((name) => !findProgram(name));
if (missing.length > 0) {
  console.error(
    `horde-crowd: cannot pack without ${missing.join(' and ')}, since the tarball would have no shaders for WebGPU.\n` +
      'Put both on the path, or on Debian run: scripts/fetch unstable dawn-tools glslang-tools',
  );
  process.exit(1);
}
