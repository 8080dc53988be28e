/** A disk that is sure to be full sooner than this pages. */
export const DISK_PAGE_SECONDS = 6 * 3600;
/** One that may be full sooner than this warns. */
export const DISK_WARNING_SECONDS = 7 * 86_400;
