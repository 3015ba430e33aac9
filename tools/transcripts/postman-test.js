// This runs after every request, and holds the answer to the `step` that the request has set.
const { expect, keep } = pm.variables.get("step");
// Postman copies every variable to each later script, so a large body would slow the whole run.
pm.variables.unset("repeated");
const text = pm.response.text();
const headers = pm.response.headers.toObject(true);
const json = /json/.test(headers["content-type"]) && text ? JSON.parse(text) : undefined;
const answer = { status: pm.response.code, headers, text, json };

for (const [name, pointer] of Object.entries(keep)) {
  const parts = pointer.split("/").slice(1);
  pm.collectionVariables.set(
    name,
    parts.reduce((value, part) => value?.[part], answer),
  );
}

function compare(wanted, got, place) {
  if (wanted?.$type) pm.expect(got, place).to.be.a(wanted.$type);
  else if (wanted?.$matches) {
    pm.expect(got, place).to.match(new RegExp(wanted.$matches.replace("(?s)", ""), "s"));
  } else if (wanted && typeof wanted === "object") {
    if (Array.isArray(wanted)) pm.expect(got, place).to.have.lengthOf(wanted.length);
    for (const key of Object.keys(wanted)) compare(wanted[key], got?.[key], `${place}/${key}`);
  } else pm.expect(got, place).to.equal(wanted);
}

const filled = JSON.parse(pm.variables.replaceIn(JSON.stringify(expect)));
for (const part of Object.keys(filled)) {
  pm.test(part, () => compare(filled[part], answer[part], `/${part}`));
}
