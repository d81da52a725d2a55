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

/** Null if the browser has no WebGPU, or refuses. */
async function requestDevice() {
  try {
    const adapter = await navigator.gpu.requestAdapter();
    const requiredFeatures = [...(adapter?.features ?? [])] as GPUFeatureName[];
    return adapter && { info: adapter.info, device: await adapter.requestDevice({ requiredFeatures }) };
  } catch {
    return null;
  }
}

export interface Listeners {
  /** Drawing has stopped, or is possible again. */
  onLoss: (lost: boolean) => void;
  /** WebGPU has refused something, such as a shader. */
  onError: (message: string) => void;
}

export async function openGpu(
  canvas: HTMLCanvasElement,
  allowWebGpu: boolean,
  { onLoss, onError }: Listeners,
): Promise<Gpu> {
  const granted = allowWebGpu ? await requestDevice() : null;
  if (granted && canvas.getContext('webgpu')) {
    const { device, info } = granted;
    void device.lost.then(() => {
      onLoss(true);
    });
    device.addEventListener('uncapturederror', ({ error }) => {
      onError(error.message);
    });
    const { vendor, architecture, description } = info;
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
