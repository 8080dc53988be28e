import fc from 'fast-check';
import { fuzzing, garbledJson } from '../../../tests/support/fuzz';
import { serveHttp } from '../../../tests/support/scripted-broker';
import { Failure } from '../../core/base/failure';
import { fetchOAuthToken } from './oauth-token';

test("a token endpoint's damaged answer gives a token that fits in a login, or a message that does not quote it", async () => {
  let answer;
  const endpoint = await serveHttp((_request, response) => response.writeHead(answer.status).end(answer.body));
  const withClaims = (claims) => ({ access_token: `a.${Buffer.from(claims).toString('base64url')}.swordfish` });
  const body = fc.oneof(
    garbledJson({ access_token: 'swordfish', expires_in: 60 }, { error: 'invalid_client', secret: 'swordfish' }),
    garbledJson({ iat: 1, exp: 61 }).map((claims) => JSON.stringify(withClaims(claims))),
  );
  const property = fc.asyncProperty(fc.record({ status: fc.constantFrom(200, 200, 401, 500), body }), async (given) => {
    answer = given;
    await fetchOAuthToken({ tokenUrl: endpoint.url, clientId: 'c', clientSecret: 's' }).then(
      ({ value: token }) => expect([given.status, token]).toEqual([200, expect.stringMatching(/^[!-~]+$/)]),
      (error) => expect([error instanceof Failure, error.message.includes('swordfish')]).toEqual([true, false]),
    );
  });
  await fc.assert(property, fuzzing(200)).finally(endpoint.close);
});
