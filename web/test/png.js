// Images and buffers for the models that the tests make.
import { crc32, deflateSync } from 'node:zlib';

/**
 * @param {string} type
 * @param {Buffer} contents
 */
function chunk(type, contents) {
  const body = Buffer.concat([Buffer.from(type), contents]);
  const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  framed.writeUInt32BE(contents.length);
  framed.writeUInt32BE(crc32(body), body.length + 4);
  return framed;
}

/** @param {number[][]} texels two rows of two */
export function png(...texels) {
  return squarePng(2, (x, y) => texels[y * 2 + x]);
}

/**
 * @param {number} side
 * @param {(x: number, y: number) => number[]} texel its red, green, blue and alpha
 */
export function squarePng(side, texel) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(side);
  header.writeUInt32BE(side, 4);
  const places = Array.from({ length: side }, (_, place) => place);
  const rows = deflateSync(Buffer.from(places.flatMap((y) => [0, ...places.flatMap((x) => texel(x, y))])));
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', rows),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** @param {Buffer} bytes */
export function dataUri(bytes, type = 'application/octet-stream') {
  return `data:${type};base64,${bytes.toString('base64')}`;
}
