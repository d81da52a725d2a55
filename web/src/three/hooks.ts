import type { Object3D } from 'three';

type Callback = (...values: unknown[]) => void;

/**
 * Makes one of an object's callbacks always run `action` first, whatever function is assigned to it later. Applications
 * and three.js's add-ons replace, wrap, save and restore these callbacks freely.
 */
export function prependToHook<Name extends 'onBeforeRender' | 'onAfterRender' | 'onAfterShadow'>(
  object: Object3D,
  name: Name,
  action: Object3D[Name],
): void {
  const wrappers = new WeakSet<Object3D[Name]>();
  // An assigned function may call the wrapper that it replaced, which must not run the action again.
  let depth = 0;
  const wrap = (hook: Object3D[Name]): Object3D[Name] => {
    // Rest parameters would be garbage at every draw.
    const wrapper: Callback = (a, b, c, d, e, f, g) => {
      try {
        if (depth++ === 0) {
          (action as Callback).call(object, a, b, c, d, e, f, g);
        }
        (hook as Callback).call(object, a, b, c, d, e, f, g);
      } finally {
        depth--;
      }
    };
    wrappers.add(wrapper);
    return wrapper;
  };
  let current = wrap(object[name]);
  Object.defineProperty(object, name, {
    get: () => current,
    set: (hook: Object3D[Name]) => (current = wrappers.has(hook) ? hook : wrap(hook)),
  });
}
