// Writes scattered texels of the crowd's buffer. A change is five words: the texel's index, and its contents.
@group(0) @binding(0) var<storage, read_write> crowd: array<vec4u>;
@group(0) @binding(1) var<storage, read> changes: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let at = thread.x * 5u;
    if (at < arrayLength(&changes)) {
        crowd[changes[at]] = vec4u(changes[at + 1u], changes[at + 2u], changes[at + 3u], changes[at + 4u]);
    }
}
