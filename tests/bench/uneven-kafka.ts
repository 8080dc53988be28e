// An uneven fake cluster in a process of its own, so that its work does not hold up the timing. It ends with its parent.
import { largeLayout } from '../support/large-layouts';
import { serveLayout } from '../support/served-layout';

process.on('disconnect', () => process.exit());
void serveLayout(largeLayout(JSON.parse(process.argv[2]!))).then(({ cluster }) => process.send!(cluster));
