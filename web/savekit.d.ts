/** Where savekit.wasm comes from: its URL, or its bytes. */
export type ModuleSource = string | URL | BufferSource;

/** Anything but a promise. */
type Finished = void | undefined | null | boolean | number | bigint | string | symbol | (object & { then?: never });

type RuinedByJSON = ReadonlySet<unknown> | ReadonlyMap<unknown, unknown> | WeakSet<object> | WeakMap<object, unknown> | PromiseLike<unknown> | ArrayBuffer | ArrayBufferView | RegExp | bigint | symbol;

/** T matches this unless it holds something that JSON would ruin. Functions pass, since they may be a class's methods. */
type Saveable<T> = T extends { toJSON(key: string): unknown } | Function | string | number | boolean
  ? T
  : T extends RuinedByJSON
    ? 'JSON cannot hold this: convert it in serialize'
    : T extends readonly (infer Item)[]
      ? readonly Saveable<Item>[]
      : T extends object
        ? { [K in keyof T]: K extends symbol ? T[K] : Saveable<T[K]> }
        : T;

/** What savekit needs of Web Storage. A full store throws an error named `QuotaExceededError`. No method may call savekit. */
export interface SaveStorage {
  readonly length: number;
  key(index: number): string | null | undefined;
  getItem(key: string): string | null | undefined;
  setItem(key: string, value: string): Finished;
  removeItem(key: string): Finished;
}

/** A store that lasts as long as the object does, for unit tests. */
export class MemoryStorage implements SaveStorage {
  readonly length: number;
  key(index: number): string | null;
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
  clear(): void;
}

export interface SaveProfileConfig<T> {
  /** Names the game: 1 to 128 ASCII letters, digits, `.`, `-` or `_`, not starting with a period. */
  key: string;
  /** The version of T's shape, a whole number. Raise it when that changes. */
  version: number;
  /** Returns the state to save. A value that JSON would ruin, such as a Set or NaN, fails the write. */
  serialize: () => T & Saveable<T>;
  /** Is given a fresh value. Throwing rejects the save and guards it, as does returning a promise. */
  deserialize: (data: T) => Finished;
  /** Converts the data of an older version. It should change nothing else. */
  migrate?: (data: any, fromVersion: number) => T;
  /** Returns what a load menu shows, in at most 2 KiB. One that is too large or throws is left out, and `onError` hears once. */
  summary?: () => Record<string, string>;
  /** Returns an image of at most 64 KiB, as `canvas.toDataURL` does. Saves within three seconds share one. It fails as `summary` does. */
  thumbnail?: () => string | undefined;
  /**
   * Hears of failures that a game would miss: a deferred write, the first write that a guard refuses, and
   * those that a result cannot carry. `error` is a {@link SaveError}, unless a callback threw it.
   * The default logs to the console.
   */
  onError?: (slot: string, error: any) => void;
  /** Hears that another tab has written or deleted a slot, or that a save has arrived late: from IndexedDB, or after a list made before `init`. */
  onChange?: (slot: string) => void;
  /** Turns off all copies and recovery, for games that forbid going back. */
  noBackups?: boolean;
  /** Signs saves. That deters casual cheating and is no security. */
  secret?: string;
  /** The version that added `secret` to a released game. Saves of earlier versions need no signature. */
  secretSince?: number;
  /** Takes the place of localStorage and IndexedDB. */
  storage?: SaveStorage;
}

export interface SaveProfile<T> {
  readonly key: string;
  readonly version: number;
  readonly config: SaveProfileConfig<T>;
}

/** Why a slot refuses writes. Reading, replacing or deleting it lifts the guard. */
export type Guard = 'read_failed' | 'rejected' | 'conflict';

type CommonReason = 'disabled' | 'too_large' | 'invalid_slot' | 'invalid_call' | 'internal_error';
export type SaveReason = CommonReason | 'quota' | 'serialize_error' | 'throttled' | 'guarded';
export type LoadReason = CommonReason | 'not_found' | 'corrupt' | 'version_unsupported' | 'parse_error' | 'tampered';

/** An error of savekit's own. Its `cause` is the browser's exception, if there was one. */
export interface SaveError extends Error {
  /** `temporary` goes only to `onError`: the save was stored, but the browser will forget it when it closes. */
  reason: SaveReason | LoadReason | 'temporary' | 'rolled_back';
  guard?: Guard;
}

export interface Failure<Reason> {
  ok: false;
  reason: Reason;
  /** Present when the reason is `guarded`. */
  guard?: Guard;
  /** Names the cause. Where a callback of the game threw, it is that very value. */
  error?: any;
}

export type SaveResult = { ok: true } | Failure<SaveReason>;

export type LoadResult =
  | {
      ok: true;
      slot: string;
      /** The slot was damaged or had vanished, and its newest backup was loaded. */
      recovered?: true;
      /** Something outside the game put an older save or a shorter run in the slot. This is the ID of the backup that was there before. */
      ahead?: string;
      /** The damaged slots that `readSaveLatest` passed over. */
      skipped?: string[];
    }
  | Failure<LoadReason>;

export type ImportResult = { ok: true } | Failure<LoadReason | SaveReason>;

export type ExportResult = { ok: true; code: string } | Failure<LoadReason | 'serialize_error'>;

export interface SlotInfo {
  name: string;
  /** Unix milliseconds. Like `version`, it is 0 if the save is `damaged` or `unsupported`. */
  timestamp: number;
  version: number;
  sizeBytes: number;
  summary?: Record<string, string>;
  /** An image's data URL, and never anything else. */
  thumbnail?: string;
  damaged?: true;
  /** It is in the format of a newer savekit. */
  unsupported?: true;
  /** It is still loading from IndexedDB. Or, until `init` has succeeded, it is no slot, and stands for whatever saves there are. */
  unknown?: true;
}

export interface BackupInfo extends SlotInfo {
  id: string;
  /** No later save continues it, as with what `replaceSave` overwrote. It does not expire with age. */
  kept?: true;
}

/**
 * Loads savekit.wasm, which it finds by itself in Node, Vite, webpack and a plain page. It never rejects, and is safe to call twice or
 * again after a failure. Until it has succeeded, every result is `disabled`, and `storageStatus` says why.
 * It also loads IndexedDB, and goes on without it after two seconds of silence.
 */
export function init(source?: ModuleSource): Promise<{ ok: boolean; error?: unknown }>;

/**
 * May precede `init`. It first stores what earlier profiles of the same key have pending.
 * It throws for a bad config; nothing else here throws.
 */
export function createSaveProfile<T>(config: SaveProfileConfig<T>): SaveProfile<T>;

/** Stores what is pending, and frees the profile even if that fails. Later calls with it give `invalid_call`. */
export function closeSaveProfile<T>(profile: SaveProfile<T>): SaveResult;

/** Saves now. A slot's name is any text of up to 200 characters, and defaults to `default`. */
export function writeSave<T>(profile: SaveProfile<T>, slot?: string): SaveResult;

/** Saves, unless the slot was written less than `minIntervalMs` ago. */
export function writeSaveThrottled<T>(profile: SaveProfile<T>, slot: string, minIntervalMs: number): SaveResult;

/** Takes the state now and stores it within a second, or when the page hides or Node exits. Failures go to `onError`. */
export function writeSaveDeferred<T>(profile: SaveProfile<T>, slot?: string): SaveResult;

/** Stores the deferred writes that are pending. */
export function flushSaves<T>(profile: SaveProfile<T>): SaveResult;

/**
 * Stores what is pending, and settles once every save so far would outlast a crash. It gives the outcome of a save that
 * did not fit in localStorage, which a write cannot wait for. It never rejects.
 */
export function whenStored<T>(profile: SaveProfile<T>): Promise<SaveResult>;

/**
 * `evictable`: the browser may erase the site's data. `temporary`: it will, when it closes. `blocked`: storage cannot be used.
 * `loading`: `init` has not finished. `download_failed`: it could not load the module, and may be called again.
 */
export type StorageStatus = 'lasting' | 'evictable' | 'temporary' | 'blocked' | 'loading' | 'download_failed';

/** How long the saves will be kept, or why there is no saving. */
export function storageStatus<T>(profile: SaveProfile<T>): StorageStatus;

/** What "New game" calls: saves over any guard, and keeps a copy of what was there. */
export function replaceSave<T>(profile: SaveProfile<T>, slot?: string): SaveResult;

/** Loads a slot and calls `deserialize`. Any failure but `not_found` guards the slot. */
export function readSave<T>(profile: SaveProfile<T>, slot?: string): LoadResult;

/** What "Continue" calls: loads the slot saved last. Any failure but `not_found` guards every save. */
export function readSaveLatest<T>(profile: SaveProfile<T>): LoadResult;

/** Decodes and migrates a slot, without calling `deserialize` or changing a guard. */
export function peekSave<T>(profile: SaveProfile<T>, slot?: string): { ok: true; data: T } | Failure<LoadReason>;

/** Whether the slot holds anything, damaged or not. A failure goes to `onError` and gives false, but true until `init` has succeeded. */
export function saveExists<T>(profile: SaveProfile<T>, slot?: string): boolean;

/** Removes a slot and its backups. True if it held anything. A failure gives false, and goes to `onError`. */
export function deleteSave<T>(profile: SaveProfile<T>, slot?: string): boolean;

/** Every slot, newest first and damaged ones last. A failure goes to `onError`. Until `init` has succeeded, it gives one `unknown` entry. */
export function listSaves<T>(profile: SaveProfile<T>): SlotInfo[];

/** A slot's earlier values, newest first. A failure goes to `onError`. */
export function listBackups<T>(profile: SaveProfile<T>, slot?: string): BackupInfo[];

/** Stores a backup as the latest save. The slot is then guarded until it is read. */
export function restoreBackup<T>(profile: SaveProfile<T>, slot: string, id: string): ImportResult;

/** One line of ASCII that imports on any platform. It works for a damaged slot too. */
export function exportSave<T>(profile: SaveProfile<T>, slot?: string): { ok: true; code: string } | Failure<LoadReason>;

/** Checks a code or a save file's text, and stores it as the latest save. The slot is then guarded until it is read. */
export function importSave<T>(profile: SaveProfile<T>, slot: string, code: string): ImportResult;

/** One code for every slot. A slot that no game could load is left out, and `onError` hears. */
export function exportAllSaves<T>(profile: SaveProfile<T>): ExportResult;

/** Checks every save in a code, and then imports each under its own name, in their order. Call `readSaveLatest` next. */
export function importAllSaves<T>(profile: SaveProfile<T>, code: string): ImportResult;

/** A code for the running game. It needs no storage, so it is the way out when that is full or blocked. */
export function exportState<T>(profile: SaveProfile<T>): ExportResult;

/** Decodes and migrates a code, with no storage and no `deserialize`. `slots` has each of its saves; `data` and `info` are the last. */
export function peekCode<T>(
  profile: SaveProfile<T>,
  code: string,
): { ok: true; data: T; info: SlotInfo; slots: { data: T; info: SlotInfo }[] } | Failure<LoadReason>;

/** Copies a save, and keeps a backup of what it overwrites. `readSaveLatest` loads what it did before. */
export function copySave<T>(profile: SaveProfile<T>, from: string, to: string): ImportResult;

/** Is `copySave`, after which the backups move too and `from` is deleted. */
export function renameSave<T>(profile: SaveProfile<T>, from: string, to: string): ImportResult;

/** Hands over a save from before savekit. Call it on every start: it fills an empty slot, once. */
export function adoptSave<T>(
  profile: SaveProfile<T>,
  slot: string,
  data: unknown,
  version: number,
  timestamp: number,
): { ok: true; adopted: boolean } | Failure<LoadReason | SaveReason>;

export {};
