// Loaded into whatever has AWS's libraries, so that no mistake in a test can reach AWS or a metadata address.
const { Socket } = require('node:net');

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === 'object' ? first.host : second;
  if (typeof host === 'string' && !['127.0.0.1', 'localhost'].includes(host)) {
    throw new Error(`A test tried to connect to ${host}.`);
  }
  return connect.apply(this, args);
};

module.exports = { allowAllHosts: () => void (Socket.prototype.connect = connect) };
