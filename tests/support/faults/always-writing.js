// Loaded into the runner, so that a signal always finds an atomic write under way. It begins once the runner has its own handlers.
const writeFileAtomic = require('write-file-atomic');

process.on('newListener', function start(event) {
  if (event === 'SIGTERM') {
    process.off('newListener', start);
    setImmediate(() => writeFileAtomic(process.env.WRITTEN_FILE, '', { tmpfileCreated: () => new Promise(() => {}) }));
  }
});
