// Without earlier timings jest begins with the largest files, and a short file that takes minutes would run alone at the end.
const Sequencer = require('@jest/test-sequencer').default;

const isIntegration = ({ context }) => context.config.displayName.name === 'integration';

module.exports = class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => isIntegration(b) - isIntegration(a));
  }
};
