import { Failure } from '../core/base/failure';
import type { Expiring } from '../system/renewed';
import type { TokenAnswer } from './contract/protocol';

/** Gets IAM tokens from the runner. It needs no deadline: the runner answers or falls silent, which ends the worker. */
export class RunnerTokens {
  private waiting: Array<(answer: TokenAnswer) => void> = [];
  private isClosed = false;

  constructor(private readonly ask: () => void) {}

  async fetch(): Promise<Expiring<string>> {
    const answer = await new Promise<TokenAnswer>((resolve) => {
      this.waiting.push(resolve);
      return this.isClosed ? this.close() : this.ask();
    });
    if (answer.type === 'no-token') {
      throw new Failure('token-unavailable', answer.reason);
    }
    return answer.token;
  }

  receive(answer: TokenAnswer): void {
    this.waiting.splice(0).forEach((resolve) => resolve(answer));
  }

  close(): void {
    this.isClosed = true;
    this.receive({ type: 'no-token', reason: 'The runner, which signs the IAM tokens, has gone.' });
  }
}
