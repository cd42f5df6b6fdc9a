// What this browser keeps that is too large for its local storage, such as a pack's pictures.

const STORE = "shelf";

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @param {IDBTransactionMode} mode */
async function shelf(mode) {
  if (!database) {
    const opening = indexedDB.open("buzzroom");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = outcome(opening);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

/** Undefined if it is not there, or the browser allows no storage. @param {string} key @returns {Promise<any>} */
export const take = (key) =>
  shelf("readonly")
    .then((store) => outcome(store.get(key)))
    .catch(() => undefined);

/** Says whether it was kept. @param {string} key @param {unknown} value */
export const keep = (key, value) =>
  shelf("readwrite")
    .then((store) => outcome(store.put(value, key)))
    .then(
      () => true,
      () => false,
    );

/** @param {string[]} wanted The keys that stay. */
export const clearBut = (wanted) =>
  shelf("readwrite")
    .then(async (store) => {
      for (const key of await outcome(store.getAllKeys())) if (!wanted.includes(`${key}`)) store.delete(key);
    })
    .catch(() => {});
