import { inTurn } from "./box.js";
import { card } from "./card.js";
import { empty, form, html, labelled, patch, soft } from "./common.js";
import { newest } from "./memories.js";
import { uploads } from "./uploads.js";
import { READS_PICTURES, t } from "./words.js";

export function documents() {
  const { log, add } = uploads();
  const shelf = html("ul", { class: "plain" });
  const field = html("input", { type: "file", multiple: "", required: "" });
  const camera = html("input", { type: "file", accept: "image/*", capture: "environment", required: "" });
  const subject = html("input", { required: "", "data-limit": 80, placeholder: t("letter from the school") });
  const none = Object.assign(empty(t("None yet.")), { hidden: true });

  function submit() {
    add(field.files);
    field.value = "";
  }

  // A camera's own name for it would be said in each answer.
  function submitPhoto() {
    const [photo] = camera.files;
    const suffix = photo.name.match(/\.\w+$/)?.[0] ?? ".jpg";
    add([new File([photo], subject.value.trim().replaceAll("/", " ") + suffix)]);
    camera.value = subject.value = "";
  }

  return {
    title: t("Documents"),
    lead: t("Manuals, letters, recipes, tables, calendars and contacts, of up to 50 MB each."),
    view: [
      form(labelled(t("Choose files"), field), t("Upload"), submit),
      READS_PICTURES
        ? form(
            [labelled(t("Or take a photo"), camera), labelled(t("What is it of?"), subject)],
            t("Read it"),
            submitPhoto,
          )
        : soft(t("To have photos and scans read too, run “mynah setup --pictures” on the box.")),
      log,
      html("h2", {}, t("On the box")),
      none,
      shelf,
    ],
    refresh: inTurn(async () => {
      const held = await newest("document", Infinity);
      patch(shelf, held, (each) => card(each, { dated: true }));
      none.hidden = held.length > 0;
    }),
  };
}
