import type { Database } from 'better-sqlite3';
import type { Page } from '../../core/api/replies';

export interface Paging {
  cluster?: string;
  /** The first is 1. */
  page: number;
  pageSize: number;
}

export function selectPage<Row>(db: Database, table: string, columns: string, paging: Paging): Page<Row> {
  const { cluster = null, page, pageSize } = paging;
  const rows = `FROM ${table} WHERE @cluster IS NULL OR cluster = @cluster`;
  const items = db
    .prepare<object, Row>(`SELECT ${columns} ${rows} ORDER BY rowid DESC LIMIT @pageSize OFFSET @offset`)
    .all({ cluster, pageSize, offset: (page - 1) * pageSize });
  const total = db.prepare(`SELECT count(*) ${rows}`).pluck().get({ cluster }) as number;
  return { items, total, page, pageSize };
}

export function mapPage<From, To>(page: Page<From>, convert: (item: From) => To): Page<To> {
  return { ...page, items: page.items.map((item) => convert(item)) };
}
