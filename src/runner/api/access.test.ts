import { parseListenAddress, tokenFor } from './access';

const tokenAt = (address, api = {}) => tokenFor({ api }, parseListenAddress(address));

it.each(['127.0.0.1:0', '127.1.2.3:9464', '[::1]:9464', 'LocalHost:9464'])('needs no token on %s', (address) =>
  expect(tokenAt(address)).toBeUndefined(),
);

it.each(['0.0.0.0:9464', ':9464', '[::]:9464', '10.0.0.1:9464', '127.0.0.1.example:9464'])(
  'needs a token on %s',
  (address) => {
    expect(() => tokenAt(address)).toThrow('needs a token');
    expect(tokenAt(address, { token: 'abc' })).toBe('abc');
  },
);

it.each(['9464', '127.0.0.1', '127.0.0.1:70000', 'http://127.0.0.1:9464', '::1:9464'])('refuses %s', (address) =>
  expect(() => parseListenAddress(address)).toThrow('is not an address'),
);
