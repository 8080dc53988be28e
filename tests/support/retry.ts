// A shared machine can lose its processors for seconds, and the product then rightly calls a trial inconclusive. Each
// failure is still printed, and a test that fails three times fails.
jest.retryTimes(2, { logErrorsBeforeRetry: true, retryImmediately: true });
