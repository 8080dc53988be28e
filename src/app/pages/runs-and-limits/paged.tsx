import { Button, Pagination, Stack, Text } from '@grafana/ui';
import type { ReactNode } from 'react';
import type { Page } from '../../../core/api/replies';
import type { Polled } from '../../api/polling';
import { Empty } from '../../components/empty';
import { Loaded } from '../../components/loaded';
import { AppLinkButton } from '../../navigation/app-link';
import { links } from '../../navigation/links';
import { setQueryParams } from '../../navigation/use-query-params';

/** Which part of a list the address asks for. */
export interface ListProps {
  cluster: string | undefined;
  page: number;
}

interface Props<Item> {
  polled: Polled<Page<Item>>;
  /** Shown if there is nothing on any page. */
  empty: ReactNode;
  children(items: Item[], inTouch: boolean): ReactNode;
}

const turnTo = (page: number) => setQueryParams({ page: page > 1 ? String(page) : undefined });

export function Paged<Item>({ polled, empty, children }: Props<Item>) {
  return (
    <Loaded polled={polled} empty={({ total }) => total === 0 && empty}>
      {({ items, total, page, pageSize }, { inTouch }) => {
        const first = (page - 1) * pageSize + 1;
        if (items.length === 0) {
          return (
            <Empty
              title={`There is no page ${page}`}
              button={<Button onClick={() => turnTo(1)}>Go to the first page</Button>}
            />
          );
        }
        return (
          <>
            {children(items, inTouch)}
            {total > pageSize && (
              <Stack justifyContent="space-between" alignItems="center" wrap="wrap">
                <Text color="secondary">{`${first} to ${first + items.length - 1} of ${total}`}</Text>
                <Pagination currentPage={page} numberOfPages={Math.ceil(total / pageSize)} onNavigate={turnTo} />
              </Stack>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export function Nothing({ what, cluster, children }: { what: string; cluster: string | undefined; children: string }) {
  return (
    <Empty
      title={`No ${what} yet${cluster ? ` on ${cluster}` : ''}`}
      button={<AppLinkButton href={links.newTest({ cluster })}>Set up a test</AppLinkButton>}
    >
      {children}
    </Empty>
  );
}
