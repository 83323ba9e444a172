// The files that the box has yet to take. They outlive the tab, since a photo that was just taken is nowhere else.

const finished = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

let database;

// Where the browser allows no storage, or has no room, a file lasts only as long as the tab.
async function using(action) {
  try {
    database ??= finished(
      Object.assign(indexedDB.open("mynah"), {
        onupgradeneeded: ({ target }) => target.result.createObjectStore("unsent", { keyPath: "id" }),
      }),
    );
    return await finished(action((await database).transaction("unsent", "readwrite").objectStore("unsent")));
  } catch {
    return null;
  }
}

export const unsent = async () => (await using((store) => store.getAll())) ?? [];
export const keep = (upload) => using((store) => store.put(upload));
export const discard = (upload) => using((store) => store.delete(upload.id));
