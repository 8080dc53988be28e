import { TextLink } from '@grafana/ui';
import type { ComponentProps, MouseEvent } from 'react';
import { goTo } from './links';

/** A link to one of `links`. Grafana 13's TextLink decodes its address, which cuts a name short at an `&` or a `#`. */
export function AppLink(props: ComponentProps<typeof TextLink>) {
  const follow = (event: MouseEvent) => {
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey && !event.altKey) {
      event.preventDefault();
      goTo(props.href);
    }
  };
  return <TextLink {...props} ref={(anchor) => anchor?.setAttribute('href', props.href)} onClick={follow} />;
}
