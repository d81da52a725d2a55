// The demo's renderer: WebGPU where the browser has it, and otherwise WebGL 2.
import { WebGLRenderer } from 'three';
import { WebGPURenderer } from 'three/webgpu';

export interface Gpu {
  renderer: WebGLRenderer | WebGPURenderer;
  /** The graphics API, and the device. */
  name: string;
  /** Waits until all that was drawn is finished. */
  finish(): Promise<unknown>;
}

/** `onLoss` is told when drawing stops, and when it is possible again. */
export async function openGpu(
  canvas: HTMLCanvasElement,
  allowWebGpu: boolean,
  onLoss: (lost: boolean) => void,
): Promise<Gpu> {
  const adapter = allowWebGpu && 'gpu' in navigator ? await navigator.gpu.requestAdapter() : null;
  const device = await adapter
    ?.requestDevice({ requiredFeatures: [...adapter.features] as GPUFeatureName[] })
    .catch(() => undefined);
  if (adapter && device) {
    void device.lost.then(() => {
      onLoss(true);
    });
    const { vendor, architecture, description } = adapter.info;
    return {
      renderer: await new WebGPURenderer({ canvas, device }).init(),
      name: `WebGPU · ${description || `${vendor} ${architecture}`}`,
      finish: () => device.queue.onSubmittedWorkDone(),
    };
  }
  const renderer = new WebGLRenderer({ canvas });
  const gl = renderer.getContext();
  for (const type of ['webglcontextlost', 'webglcontextrestored']) {
    canvas.addEventListener(type, () => {
      onLoss(gl.isContextLost());
    });
  }
  return {
    renderer,
    name: `WebGL 2 · ${String(gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER))}`,
    finish() {
      gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      return Promise.resolve();
    },
  };
}
