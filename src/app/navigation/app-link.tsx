/**
 * Links to one of `links`. Grafana 13's TextLink and LinkButton decode their address, which cuts a name short at an `&`
 * or a `#`. These put it back as it was.
 */
import { LinkButton, TextLink } from '@grafana/ui';
import type { ComponentProps, MouseEvent } from 'react';
import { goTo } from './links';

const leadingTo = (href: string) => ({
  ref: (anchor: HTMLAnchorElement | null) => anchor?.setAttribute('href', href),
  onClick(event: MouseEvent) {
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey && !event.altKey) {
      event.preventDefault();
      goTo(href);
    }
  },
});

export function AppLink(props: ComponentProps<typeof TextLink>) {
  return <TextLink {...props} {...leadingTo(props.href)} />;
}

export function AppLinkButton(props: ComponentProps<typeof LinkButton> & { href: string; tooltip?: never }) {
  return <LinkButton {...props} {...leadingTo(props.href)} />;
}
