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
  const header = Buffer.from([0, 0, 0, 2, 0, 0, 0, 2, 8, 6, 0, 0, 0]);
  const rows = deflateSync(Buffer.from([0, ...texels[0], ...texels[1], 0, ...texels[2], ...texels[3]]));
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
