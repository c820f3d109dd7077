// Swaps in the frame that was computed for the controls' places. It draws nothing itself.
"use strict";
const { scenes, drawings } = JSON.parse(document.getElementById("data").textContent);

async function source(drawing) {
  const bytes = Uint8Array.from(atob(drawings[drawing]), (character) => character.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return "data:image/svg+xml," + encodeURIComponent(await new Response(unpacked).text());
}

async function image({ drawing, alt, width, height }) {
  const made = Object.assign(new Image(width, height), { alt, src: await source(drawing) });
  await made.decode();
  return made;
}

function placeOf(input) {
  if (input.type === "checkbox") return Number(input.checked);
  return input.type === "range" ? input.valueAsNumber : input.selectedIndex;
}

function enliven(section, { knobs, frames }) {
  const controls = [...section.querySelectorAll(".knob")];
  const places = knobs.map((knob) => knob.start);
  let newest = 0;

  function mirror(frame) {
    controls.forEach((control, k) => {
      const input = control.querySelector("input, select");
      if (input) input.disabled = frame.idle.includes(k);
      if (input?.type === "range") {
        control.querySelector("output").value = input.ariaValueText = knobs[k].texts[places[k]];
      }
      // A disabled button would lose the keyboard's focus.
      control.querySelectorAll("button").forEach((button, b) => {
        button.setAttribute("aria-disabled", knobs[k].leads[b][places[k]] === null);
      });
    });
  }

  const present = () => frames[places.reduce((index, place, k) => index * knobs[k].texts.length + place, 0)];

  async function move(k, place) {
    if (place === null) return;
    places[k] = place;
    const frame = present();
    const turn = ++newest;
    mirror(frame);
    const images = await Promise.all(frame.pictures.map(image));
    if (turn !== newest) return;
    section.querySelector(".pictures").replaceChildren(...images);
    section.querySelector(".headline").textContent = frame.headline;
    section.querySelector(".detail").textContent = frame.detail;
    section.querySelector(".notes").innerHTML = frame.notes; // escaped when the page was made
  }

  controls.forEach((control, k) => {
    control.addEventListener("input", (event) => move(k, placeOf(event.target)));
    control.querySelectorAll("button").forEach((button, b) => {
      button.addEventListener("click", () => move(k, knobs[k].leads[b][places[k]]));
    });
    control.querySelector("input, select")?.setAttribute("autocomplete", "off"); // a reload starts afresh
  });
  mirror(present());
  section.querySelector(".knobs").classList.add("live");
}

document.querySelectorAll("section").forEach((section, index) => {
  if (scenes[index]?.knobs.length) enliven(section, scenes[index]);
});
