import { UsageError } from '../../core/base/failure';

/** A shorter value is no secret, and would match parts of ordinary words. */
const MIN_HIDDEN_LENGTH = 4;

/** Stands where a variable is not set. No variable can hold a NUL, and no text file. */
export const UNSET_MARK = /\0(\w+)\0/g;

/** Expands `${NAME}` in a config's values, and remembers what it put in so that messages can leave it out. */
export class Environment {
  private readonly quotedTemplates = new Map<string, string>();
  private readonly references = new Map<string, string>();

  constructor(private readonly variables: NodeJS.ProcessEnv) {}

  /** `$${` stands for a literal `${`. */
  expand(template: string): string {
    const text = template.replace(/\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?/g, (reference, name?: string) =>
      reference === '$${' ? '${' : this.valueOf(name),
    );
    if (text !== template) {
      this.quotedTemplates.set(`"${text}"`, `"${template}"`);
    }
    return text;
  }

  /** Puts the references back wherever a message holds what they stood for. */
  hideValues(message: string): string {
    const longestFirst = [...this.quotedTemplates, ...this.references].sort(([a], [b]) => b.length - a.length);
    return longestFirst.reduce((text, [value, reference]) => text.replaceAll(value, () => reference), message);
  }

  private valueOf(name: string | undefined): string {
    if (name === undefined) {
      throw new UsageError('bad-config', 'Write an environment variable as ${NAME}, and a literal ${ as $${.');
    }
    const value = this.variables[name];
    if (typeof value !== 'string') {
      return `\0${name}\0`;
    }
    if (value.length >= MIN_HIDDEN_LENGTH) {
      this.references.set(value, `\${${name}}`);
    }
    return value;
  }
}
